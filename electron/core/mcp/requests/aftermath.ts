import { constants } from "node:os";
import type { CallProblem } from "../../../../shared/call.ts";
import { isJsonObject, type JsonObject } from "../../../../shared/json.ts";
import type { Confinement } from "../sandbox/plan.ts";
import { sandboxWarning } from "../sandbox/refusal.ts";
import type { ServerLog } from "../transport/server-log.ts";
import type { ProcessEnd } from "../transport/server-process.ts";

export type CallEnd =
  | { status: "answered"; result: JsonObject; warning?: string }
  /** `output` is the last that a server printed before it died. */
  | { status: "failed" | "outcome_unknown"; problem: CallProblem; warning?: string; output?: string }
  | { status: "cancelled" };

export interface LocalServer {
  log: ServerLog;
  /** Set when it ended by itself. */
  ending: ProcessEnd | undefined;
  confinement: Confinement | undefined;
}

function describeExit({ code, signal }: Exclude<ProcessEnd, { error: unknown }>): { exit: string; how: string } {
  if (code === null) return { exit: String(signal), how: `was ended by ${signal}` };
  // A shell, npx or a sandbox between Foyer and the server reports a signal in this way.
  const [relayed] = Object.entries(constants.signals).find(([, number]) => 128 + number === code) ?? [];
  return { exit: `exit code ${code}`, how: `exited with code ${code}${relayed ? ` (usually ${relayed})` : ""}` };
}

function withExit(end: CallEnd, { log, ending }: LocalServer, logId: number): CallEnd {
  if (end.status !== "outcome_unknown" || end.problem.kind !== "connection_lost") return end;
  if (!ending || "error" in ending) return end;
  const { exit, how } = describeExit(ending);
  // What it printed earlier may be another chat's.
  const output = log.masker.mask(log.output(logId).join("\n")).trim();
  const message = `The server ${how} before a result came.${output ? "" : " It printed nothing during the call."}`;
  return { ...end, problem: { ...end.problem, message, exit }, output };
}

function textOf(end: Exclude<CallEnd, { status: "cancelled" }>): string {
  if (end.status !== "answered") return `${end.problem.message}\n${end.output ?? ""}`;
  const [first] = Array.isArray(end.result.content) ? end.result.content : [];
  return isJsonObject(first) && typeof first.text === "string" ? first.text : "";
}

/** Adds what only a local server's process can tell: that it died, or that its sandbox was in the way. */
export function withAftermath(bare: CallEnd, server: LocalServer, logIdAtStart: number): CallEnd {
  const end = withExit(bare, server, logIdAtStart);
  if (!server.confinement || end.status === "cancelled") return end;
  const warning = sandboxWarning(server.confinement, {
    text: textOf(end),
    hasFailed: end.status !== "answered" || Boolean(end.result.isError),
    printed: server.log.after(logIdAtStart).flatMap(({ kind, text }) => (kind === "stderr" ? [text] : [])),
  });
  return { ...end, warning };
}
