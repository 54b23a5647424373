import type { Command } from "commander";
import type { ListProblems } from "../../shared/catalogue.ts";
import { contentText } from "../core/context/content-text.ts";
import type { Host } from "../core/host.ts";
import { resourceContent } from "../core/mcp/requests/content.ts";
import { splitAddress } from "./addresses.ts";
import { EXIT, type JsonOption, report, tell } from "./output.ts";
import { withHost } from "./with-host.ts";

async function listFromAll<T extends { problems: ListProblems }>(
  { servers }: Host,
  list: () => Promise<T>,
): Promise<T> {
  await servers.connectAll();
  const found = await list();
  for (const { server, message } of found.problems) tell(`${server}: ${message}`);
  return found;
}

async function listResources(host: Host, options: JsonOption & { templates?: boolean }): Promise<number> {
  const { resources, templates } = await listFromAll(host, () => host.servers.resources());
  const items = options.templates ? templates : resources;
  report(options, items, () =>
    items.map((item) => `${item.server}/${"uri" in item ? item.uri : item.uriTemplate}  ${item.name}`),
  );
  return EXIT.done;
}

async function read(host: Host, address: string, options: JsonOption): Promise<number> {
  const [server, uri] = splitAddress(host, address, "SERVER/URI");
  const result = await (await host.servers.get(server).ready()).library.readRaw(uri);
  const { blocks } = resourceContent(result);
  report(options, result, () =>
    blocks.map((block) => (block.type === "resource" && block.text) || contentText({ blocks: [block] })),
  );
  return EXIT.done;
}

async function listPrompts(host: Host, options: JsonOption): Promise<number> {
  const { prompts } = await listFromAll(host, () => host.servers.prompts());
  const usage = ({ name, required }: { name: string; required: boolean }): string =>
    required ? ` <${name}>` : ` [${name}]`;
  report(options, prompts, () =>
    prompts.map((it) => `${it.server}/${it.name}${it.arguments.map(usage).join("")}  ${it.description}`),
  );
  return EXIT.done;
}

export function addLibraryCommands(program: Command): void {
  program
    .command("resources")
    .description("list every server's resources")
    .option("--templates", "list their templates instead")
    .action((options: JsonOption) => withHost({ needs: ["servers"] }, (host) => listResources(host, options)));

  program
    .command("read")
    .description("read a resource")
    .argument("<server/uri>")
    .action((address: string, options: JsonOption) =>
      withHost({ needs: ["servers"] }, (host) => read(host, address, options)),
    );

  program
    .command("prompts")
    .description("list every server's prompts")
    .action((options: JsonOption) => withHost({ needs: ["servers"] }, (host) => listPrompts(host, options)));
}
