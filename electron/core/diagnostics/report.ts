import { homedir } from "node:os";
import type { Host } from "../host.ts";
import { describeBuild, describeState } from "./wording.ts";

const LOG_LINES = 200;

function section(title: string, lines: string[]): string {
  return [`## ${title}`, ...(lines.length > 0 ? lines : ["None"])].join("\n");
}

/** What a bug report needs, with nothing of any chat, and no entry's arguments or variables. */
export async function diagnosticsReport({ home, files, servers, log }: Host): Promise<string> {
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
