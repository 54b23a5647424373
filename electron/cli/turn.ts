import { allowDurations } from "../../shared/allowance.ts";
import type { Call } from "../../shared/call.ts";
import { scriptIdOf, serverOf } from "../../shared/call.ts";
import { messageOf } from "../../shared/errors.ts";
import type { HostEvent } from "../../shared/events.ts";
import { revealHidden } from "../../shared/hidden-characters.ts";
import { type Api, shareFetchClasses } from "../core/api/api.ts";
import { hasTerminal, showCall } from "./ask.ts";
import { TerminalBatch } from "./ask-batch.ts";
import { askForDecision } from "./ask-decision.ts";
import { tellOfChanges } from "./file-commands.ts";
import { EXIT, forTerminal, type JsonOption, print, report, tell } from "./output.ts";

interface RunDocument {
  chat: string;
  status: "done" | "needs_approval" | "step_limit" | "failed";
  text: string;
  calls: (Pick<Call, "id" | "tool" | "arguments" | "status"> & { server: string | null })[];
  error: string | null;
  /** Only for a job's run. */
  job?: string;
}

export function describeRun({ chats }: Api, chatId: string): RunDocument {
  const { status, error, job } = chats.get(chatId);
  const { text, calls } = chats.latestTurn(chatId);
  return {
    chat: chatId,
    status: status === "stopped" || status === "running" ? "failed" : status,
    text,
    calls: calls.map((call) => ({
      id: call.id,
      server: serverOf(call),
      tool: call.tool,
      arguments: call.arguments,
      status: call.status === "approved" ? "running" : call.status,
    })),
    error: status === "stopped" ? "The turn was stopped." : (error?.message ?? null),
    ...(job && { job: job.name }),
  };
}

export function exitCodeOf({ status }: RunDocument): number {
  return status === "done" ? EXIT.done : status === "failed" ? EXIT.failed : EXIT.waiting;
}

/** Streams the answer to stdout, and what happens around it to stderr. Returns whether any text has been shown. */
function narrate({ events }: Api): () => boolean {
  let hasSpoken = false;
  let isMidLine = false;
  let isSilent = false;
  events.subscribe((event: HostEvent) => {
    if (event.type === "delta" && event.kind === "text") {
      process.stdout.write(forTerminal(event.text));
      hasSpoken = isMidLine = true;
    } else if (event.type === "message" && event.message.role === "note" && event.message.parts.length > 0) {
      tell(
        event.message.parts[0]?.type === "reverted"
          ? "[The model is told which files you reverted.]"
          : "[The chat was compacted to fit the model's window. Nothing stored was deleted.]",
      );
    } else if (event.type === "message" && isMidLine) {
      print("");
      isMidLine = false;
    } else if (event.type === "call" && event.call.finishedAt) {
      const { tool, status, problem } = event.call;
      const server = serverOf(event.call);
      tell(
        `[${server ? `${server}/` : ""}${tool}: ${status.replace("_", " ")}${problem?.message ? `. ${problem.message}` : ""}]`,
      );
    } else if (event.type === "silence") {
      if (event.silence && !isSilent)
        tell(`[${event.silence.provider} has been silent for ${event.silence.seconds} s. Still waiting.]`);
      isSilent = event.silence !== null;
    } else if (event.type === "retry" && event.retry) {
      tell(`${event.retry.reason} Trying again in ${Math.ceil((event.retry.at - Date.now()) / 1_000)} s.`);
    }
  });
  return () => hasSpoken;
}

/** Prints a script's code before the first of its calls that the person is shown. */
function scriptShower({ calls }: Api): (call: Call) => void {
  const shown = new Set<string>();
  return (call) => {
    const id = scriptIdOf(call);
    if (id === null || shown.has(id)) return;
    shown.add(id);
    tell(`\nThe model runs this script:\n${revealHidden(String(calls.get(id).arguments.code)).replace(/^/gm, "  | ")}`);
  };
}

export async function advise(api: Api, { chat, status, error }: RunDocument): Promise<void> {
  if (error) tell(error);
  if (status === "done" && hasTerminal()) tell(`Go on with: foyer run --chat ${chat} PROMPT`);
  if (status === "step_limit") tell(`The step limit was reached. Go on with: foyer run --chat ${chat} Continue`);
  const showScriptOf = scriptShower(api);
  for (const review of await api.calls.reviewAll(api.calls.waitingIn(chat).map(({ id }) => id))) {
    if ("error" in review) throw new Error(review.error);
    const { id } = review.call;
    showScriptOf(review.call);
    showCall(review);
    tell(`Decide it with: foyer approve ${id}${review.edited ? " --edited" : ""}   or: foyer deny ${id}`);
    if (allowDurations(review.call, review).includes("job")) tell("Add --for-job to allow its like in later runs too.");
  }
}

/** Follows the turn that `begin` sets going, asking about its calls on a terminal. Returns the exit code. */
export async function followTurn(api: Api, options: JsonOption, begin: () => Promise<string>): Promise<number> {
  const { chats, calls } = api;
  const hasSpoken = options.json ? () => false : narrate(api);
  shareFetchClasses();
  const chatId = await begin();
  // The model's code loads while the local servers get ready. If it cannot, the turn says so.
  const { model } = chats.get(chatId);
  setImmediate(() => api.settings.preloadModel(model).catch(() => {}));
  await chats.paused(chatId);
  for (const notice of chats.get(chatId).notices) tell(notice);

  const batch = new TerminalBatch(api);
  const showScriptOf = scriptShower(api);
  while (hasTerminal()) {
    const call = calls.nextWaitingIn(chatId);
    if (!call) break;
    showScriptOf(call);
    const first = calls.review(call.id);
    const row = await batch.show(chatId, first);
    if (!row) showCall(first);
    try {
      const decision = await askForDecision(api, row ?? first, row ? batch : undefined);
      if (!decision) break;
      if (decision !== "again") await calls.decide((row ?? first).call.id, decision);
    } catch (error) {
      tell(messageOf(error));
    }
    await chats.paused(chatId);
  }

  const run = describeRun(api, chatId);
  // The text was not streamed here if another process ran the turn.
  report(options, run, () => (hasSpoken() || run.status !== "done" ? [] : [run.text]));
  if (!options.json) {
    for (const line of await chats.latestCitations(chatId)) tell(`[Cited ${line}]`);
    await tellOfChanges(api, chatId, api.files.latestSetOf(chatId));
    await advise(api, run);
  }
  return exitCodeOf(run);
}
