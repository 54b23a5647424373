import { release } from "node:os";
import manifest from "../../../package.json" with { type: "json" };
import type { TurnError } from "../../../shared/chat.ts";
import type { ServerState } from "../../../shared/server.ts";

export function describeBuild(): string {
  const { electron, node } = process.versions;
  return `Foyer ${manifest.version}, Electron ${electron}, Node ${node}, ${process.platform} ${release()} ${process.arch}`;
}

/** Leaves out the server's output, which may repeat a call's arguments. */
export function describeState(state: ServerState): string {
  if (state.status === "ready") return `ready on ${state.protocol}`;
  if (!("failure" in state)) return state.status;
  return `${state.status} at the step "${state.failure.step}": ${state.failure.reason}`;
}

/** Parsers quote their input, which may be anyone's words. */
function withoutQuotes(message: string): string {
  return message.replace(/["'`].*["'`]/s, "[quoted]");
}

/** Keeps Foyer's words and drops the provider's, which may repeat the chat. */
export function describeTurnError({ kind, message }: TurnError): string {
  const [own = ""] = message.split(/ It (?:said|sent): /);
  return `${kind}: ${kind === "internal" ? withoutQuotes(own) : own}`;
}

export function describeUncaught(error: unknown): string {
  if (!(error instanceof Error)) return typeof error === "string" ? withoutQuotes(error) : `a thrown ${typeof error}`;
  const frames = error.stack?.replace(error.message, "").match(/(?<=^ {4})at .*/gm) ?? [];
  return [`${error.name}: ${withoutQuotes(error.message)}`, ...frames].join(" ");
}
