import type { Command } from "commander";
import { plural } from "../../shared/format.ts";
import type { Server, ServerFailure } from "../../shared/server.ts";
import { contentText } from "../core/context/content-text.ts";
import { Toolbox } from "../core/context/toolbox.ts";
import type { Host } from "../core/host.ts";
import { toolContent } from "../core/mcp/requests/content.ts";
import { splitAddress } from "./addresses.ts";
import { EXIT, type JsonOption, report, tell } from "./output.ts";
import { withHost } from "./with-host.ts";

async function connectAll({ servers, files }: Host): Promise<Server[]> {
  if (servers.all().length === 0)
    tell(`There are no servers in ${files.servers.path}. \`foyer import\` finds those of other apps.`);
  await servers.connectAll();
  // A process that exits as soon as it has listed its tools would otherwise be reported as ready.
  await Promise.all(servers.all().map((connection) => connection.entry?.command && connection.check()));
  return servers.overview().servers;
}

function isHealthy({ state }: Server): boolean {
  return state.status === "ready" || state.status === "disabled";
}

function failureLines({ step, reason, command, stderr, fix }: ServerFailure): string[] {
  return [
    `${step}: ${reason}`,
    ...(command ? [`$ ${command}`] : []),
    ...stderr.map((line) => `> ${line}`),
    `Fix: ${fix}`,
  ];
}

function serverDocument({ name, state, toolCount, warnings }: Server): object {
  const failure = "failure" in state ? state.failure : null;
  return {
    name,
    status: state.status,
    protocol: state.status === "ready" ? state.protocol : null,
    tools: state.status === "ready" ? toolCount : 0,
    error: failure && failureLines(failure).join("\n"),
    step: failure?.step ?? null,
    warnings,
  };
}

function serverLines({ name, state, toolCount, warnings }: Server): string[] {
  const summary =
    state.status === "ready"
      ? `ready, ${state.protocol}, ${plural(toolCount, "tool")}`
      : state.status.replace("_", " ");
  const details = [...("failure" in state ? failureLines(state.failure) : []), ...warnings];
  return [`${name}: ${summary}`, ...details.map((line) => `  ${line}`)];
}

async function listServers(host: Host, options: JsonOption): Promise<number> {
  const servers = await connectAll(host);

  report(options, servers.map(serverDocument), () => servers.flatMap(serverLines));
  return servers.every(isHealthy) ? EXIT.done : EXIT.failed;
}

async function listTools(host: Host, options: JsonOption & { search?: string }): Promise<number> {
  const servers = await connectAll(host);
  for (const server of servers.filter((it) => !isHealthy(it) || it.warnings.length > 0))
    tell(serverLines(server).join("\n"));
  const all = host.servers
    .all()
    .filter(({ status }) => status === "ready")
    .flatMap(({ name: server, tools }) => tools.map((definition) => ({ server, definition })));
  const found = options.search ? Toolbox.of(all).search(options.search) : all;
  const tools = found.map(({ server, definition }) => ({ server, ...definition }));
  report(options, tools, () =>
    tools.map(({ server, name, description }) => `${server}/${name}  ${description.trim().split("\n")[0]}`),
  );
  return EXIT.done;
}

async function callTool(host: Host, address: string, argumentsText: string, options: JsonOption): Promise<number> {
  const started = await host.handCalls.start(...splitAddress(host, address, "SERVER/TOOL"), argumentsText);
  const result = await started.result;
  const { status, problem, warnings } = host.store.calls.get(started.call.id);
  if (!result) throw new Error(`${status === "outcome_unknown" ? "The outcome is unknown. " : ""}${problem?.message}`);
  for (const warning of warnings) tell(warning);
  report(options, result, () => [contentText(toolContent(result))]);
  return status === "succeeded" ? EXIT.done : EXIT.failed;
}

export function addServerCommands(program: Command): void {
  program
    .command("servers")
    .description("connect to each server and report; exits 1 unless every enabled one is ready")
    .action((options: JsonOption) => withHost({ needs: ["servers"] }, (host) => listServers(host, options)));

  program
    .command("tools")
    .description("list every server's tools")
    .option("--search <query>", "rank them as the model's search does, the best match first")
    .action((options: JsonOption) => withHost({ needs: ["servers"] }, (host) => listTools(host, options)));

  program
    .command("call")
    .description("call a tool by hand; exits 1 if it reports an error")
    .argument("<server/tool>")
    .argument("[json]", "the arguments", "{}")
    .action((address: string, argumentsText: string, options: JsonOption) =>
      withHost({ needs: ["servers", "rules"] }, (host) => callTool(host, address, argumentsText, options)),
    );
}
