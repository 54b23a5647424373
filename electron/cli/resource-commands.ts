import type { Command } from "commander";
import type { ListProblems } from "../../shared/catalogue.ts";
import type { Api } from "../core/api/api.ts";
import { splitAddress } from "./addresses.ts";
import { EXIT, type JsonOption, report, tell } from "./output.ts";
import { withHome } from "./with-home.ts";

async function listFromAll<T extends { problems: ListProblems }>({ servers }: Api, list: () => Promise<T>): Promise<T> {
  await servers.connectAll();
  const found = await list();
  for (const { server, message } of found.problems) tell(`${server}: ${message}`);
  return found;
}

async function listResources(api: Api, options: JsonOption & { templates?: boolean }): Promise<number> {
  const { resources, templates } = await listFromAll(api, () => api.resources.list());
  const items = options.templates ? templates : resources;
  report(options, items, () =>
    items.map((item) => `${item.server}/${"uri" in item ? item.uri : item.uriTemplate}  ${item.name}`),
  );
  return EXIT.done;
}

async function read(api: Api, address: string, options: JsonOption): Promise<number> {
  const [server, uri] = splitAddress(api, address, "SERVER/URI");
  const { result, texts } = await api.resources.read(server, uri);
  report(options, result, () => texts);
  return EXIT.done;
}

async function listPrompts(api: Api, options: JsonOption): Promise<number> {
  const { prompts } = await listFromAll(api, () => api.resources.prompts());
  const usage = ({ name, required }: { name: string; required: boolean }): string =>
    required ? ` <${name}>` : ` [${name}]`;
  report(options, prompts, () =>
    prompts.map((it) => `${it.server}/${it.name}${it.arguments.map(usage).join("")}  ${it.description}`),
  );
  return EXIT.done;
}

export function addResourceCommands(program: Command): void {
  program
    .command("resources")
    .description("list every server's resources")
    .option("--templates", "list their templates instead")
    .action((options: JsonOption) => withHome({ needs: ["servers"] }, (api) => listResources(api, options)));

  program
    .command("read")
    .description("read a resource")
    .argument("<server/uri>")
    .action((address: string, options: JsonOption) =>
      withHome({ needs: ["servers"] }, (api) => read(api, address, options)),
    );

  program
    .command("prompts")
    .description("list every server's prompts")
    .action((options: JsonOption) => withHome({ needs: ["servers"] }, (api) => listPrompts(api, options)));
}
