import { createInterface, type Interface } from "node:readline/promises";
import type { Call, Decision } from "../../shared/call.ts";
import { revealHidden, visibleJson } from "../../shared/hidden-characters.ts";
import { tell } from "./output.ts";

export function hasTerminal(): boolean {
  return Boolean(process.stdin.isTTY);
}

function answerFrom(terminal: Interface, question: string, signal?: AbortSignal): Promise<string | null> {
  const closed = new Promise<null>((resolve) => terminal.once("close", () => resolve(null)));
  return Promise.race([terminal.question(question, { signal }).catch(() => null), closed]).finally(() =>
    terminal.close(),
  );
}

/** Resolves to null when the person closes the input. */
export async function ask(question: string, signal?: AbortSignal): Promise<string | null> {
  if (process.stdin.readableEnded) return null;
  return answerFrom(
    createInterface({ input: process.stdin, output: process.stderr, terminal: false }),
    question,
    signal,
  );
}

/** Like `ask`, without showing what is typed. */
export async function askUnseen(question: string): Promise<string | null> {
  const terminal = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write(question);
  const answer = await answerFrom(terminal, "");
  tell("");
  return answer;
}

export function showCall(call: Call): void {
  tell(`\n${revealHidden(`${call.server}/${call.tool}`)} (call ${call.id})`);
  if (call.definition?.description) tell(revealHidden(call.definition.description).replace(/^/gm, "  | "));
  tell(visibleJson(call.arguments));
  for (const note of [...call.warnings, call.reason].filter(Boolean)) tell(note);
}

/** Enter alone decides nothing. */
export async function askForDecision(call: Call): Promise<Decision | null> {
  showCall(call);
  for (;;) {
    const answer = (await ask("Allow? y = once, c = for this chat, e = edit, n = deny: "))?.trim().toLowerCase();
    if (answer === undefined) return null;
    if (answer === "y" || answer === "yes") return { action: "allow", scope: "once" };
    if (answer === "c") return { action: "allow", scope: "chat" };
    if (answer === "n" || answer === "no") return { action: "deny" };
    if (answer !== "e") continue;
    const editedArguments = await ask("The arguments to send instead, as JSON on one line: ");
    if (editedArguments?.trim()) return { action: "allow", scope: "once", editedArguments };
  }
}
