import { homedir } from "node:os";
import type { Servers } from "../mcp/connection/servers.ts";
import type { Files } from "../trust/guarded-files.ts";
import type { LogFile } from "./log-file.ts";
import { describeBuild, describeState } from "./wording.ts";

const LOG_LINES = 200;

interface Reported {
  home: string;
  files: Files;
  servers: Servers;
  log: LogFile;
}

function section(title: string, lines: string[]): string {
  return [`## ${title}`, ...(lines.length > 0 ? lines : ["None"])].join("\n");
}

/** What a bug report needs, with nothing of any chat, and no entry's arguments or variables. */
export async function diagnosticsReport({ home, files, servers, log }: Reported): Promise<string> {
  const { model, providers } = files.settings.value;
  const problems = Object.values(files).flatMap(({ problem }) =>
    problem ? `${problem.path} cannot be used${problem.line ? `: line ${problem.line}` : ""}` : [],
  );
  const report = [
    [describeBuild(), `Home: ${home}`, `Default model: ${model ?? "none"}`, ...problems].join("\n"),
    section(
      "Providers",
      Object.entries(providers).map(([name, { type }]) => `${name}: ${type}`),
    ),
    section(
      "Servers",
      servers
        .overview()
        .servers.map(
          ({ name, transport, state, toolCount }) =>
            `${name} (${transport}, ${toolCount} tools): ${describeState(state)}`,
        ),
    ),
    section("Log", await log.lastLines(LOG_LINES)),
  ].join("\n\n");
  // The log is masked again, for secrets that have been learnt since it was written.
  return log.mask(report).replace(new RegExp(`${RegExp.escape(homedir())}(?=[\\\\/])`, "g"), "~");
}
