import { COMPACTS_AT } from "../context/compaction.ts";
import { resultBudget } from "../context/excerpt.ts";
import { toModelMessages } from "../context/history.ts";
import { prefixTokens } from "../context/prefix.ts";
import { messageTokens, sum } from "../context/tokens.ts";
import { toModelTool } from "../context/toolbox.ts";
import { calibration, loadHistory } from "../context/window-use.ts";
import { ModelError, type ModelRequest, type StepEvent } from "../models/model.ts";
import { Answer } from "./answer.ts";
import { compact } from "./compact.ts";
import { propose } from "./proposal.ts";
import { withRetries } from "./retries.ts";
import { applyRuling, rule } from "./ruling.ts";
import type { Run } from "./run.ts";
import type { Services } from "./services.ts";
import { checkSpendingCap, priced } from "./spending.ts";
import { setUpTurn, type TurnSetup } from "./turn-setup.ts";

type CallEvent = Extract<StepEvent, { type: "call" }>;
type TextEvent = Extract<StepEvent, { block: string }>;

/** A request, with Foyer's estimate of its tokens, of its history's, and of the room that there is for history. */
interface SizedRequest {
  request: ModelRequest;
  estimate: number;
  used: number;
  room: number;
}

function buildRequest({ store, settings }: Services, run: Run, { prefix, target }: TurnSetup): SizedRequest {
  const history = loadHistory(store, run.chatId, run.history);
  run.history = history;
  const messages = toModelMessages(history, target);
  const [fixed, used] = [prefixTokens(prefix), sum(messages.map(messageTokens))];
  const { reasoningEffort } = settings.value;
  const request = { system: prefix.system, tools: prefix.tools.map(toModelTool), messages, reasoningEffort };
  const { ratio, overhead } = calibration(history, target);
  return { request, estimate: fixed + used, used, room: (target.window - overhead) / ratio - fixed };
}

function addNotice({ store, masker }: Services, { turn, prefix }: TurnSetup, text: string): void {
  const notices = new Set([...store.chats.get(turn.chatId).notices, masker.mask(text)]);
  store.turns.fixPrefix(turn, turn.model, prefix, [...notices]);
}

/** Returns calls only from an answer that ended properly: any other may hold half of one. */
async function stream(
  events: AsyncIterable<StepEvent>,
  answer: Answer,
  notify: (text: string) => void,
  signal: AbortSignal,
): Promise<CallEvent[]> {
  const calls: CallEvent[] = [];
  // Blocks without text wait, so that an answer of which nothing was shown can still be asked for again.
  const unshown: TextEvent[] = [];
  const show = (): void => {
    for (const event of unshown.splice(0)) answer.add(event);
  };
  for await (const event of events) {
    signal.throwIfAborted();
    if (event.type === "call") calls.push(event);
    else if (event.type === "notice") notify(event.text);
    else if ("block" in event) {
      unshown.push(event);
      if (event.text) show();
    } else if (event.type === "finish") {
      if (!answer.isEmpty || calls.length > 0) show();
      answer.message.usage = event.usage;
      if (event.reason === "length")
        throw new ModelError("cut_off", "The answer reached the model's length limit. Continue to get the rest.");
      if (event.reason === "refused")
        throw new ModelError("provider", "The provider's content filter stopped the answer.");
      return calls;
    }
  }
  throw new ModelError("network", "The answer broke off before its end.", 0);
}

/** Asks the model once, and commits its answer together with its calls. Returns whether it made any. */
async function askModel(
  services: Services,
  run: Run,
  setup: TurnSetup,
  { request, estimate }: SizedRequest,
): Promise<boolean> {
  const { store, config } = services;
  const { turn, prefix, model } = setup;
  await checkSpendingCap(services, turn.chatId, turn.model);
  const answer = new Answer(services, store.messages.draft(turn, "assistant"));
  const { message } = answer;
  run.answer = answer;
  try {
    const notify = (text: string): void => addNotice(services, setup, text);
    const requested = await withRetries(services, run, () =>
      stream(model.step(request, run.signal), answer, notify, run.signal),
    ).finally(async () => {
      const usage = await priced(services, turn.model, [message.usage]);
      message.usage = usage && { ...usage, estimate };
    });
    if (answer.isEmpty && requested.length === 0) {
      if (turn.steps === 0) throw new ModelError("provider", "The model's answer was empty. Continue to ask again.");
      notify("The model ended its turn without a word.");
    }
    const budget = resultBudget(setup.target.window, requested.length);
    const proposals = await Promise.all(
      requested.map(async (event) => ({ event, ...(await propose(services, message, prefix, event, budget)) })),
    );
    if (proposals.length > 0) config.catchUp();
    store.transaction(() => {
      for (const {
        event: { name, id, replay },
        call,
        calledName,
      } of proposals)
        message.parts.push({ type: "call", callId: call.id, name, calledName, providerCallId: id, replay });
      answer.finish("complete");
      for (const { call, content } of proposals) {
        if (content) store.contents.add(turn.chatId, content.stored);
        store.calls.add(call.status === "awaiting_approval" ? { ...call, ...applyRuling(rule(services, call)) } : call);
      }
      store.turns.countStep(turn.id);
    });
    return proposals.length > 0;
  } catch (error) {
    message.parts = message.parts.filter(({ type }) => type !== "call");
    answer.finish("incomplete");
    throw error;
  } finally {
    run.answer = undefined;
  }
}

/** One step of a turn, in a request that fits the model's window. Returns whether the model made any call. */
export async function takeStep(services: Services, run: Run): Promise<boolean> {
  const setup = await setUpTurn(services, run);
  let sized = buildRequest(services, run, setup);
  const { room } = sized;
  if (room > 0 && sized.used > room * COMPACTS_AT && (await compact(services, run, setup, { room, cause: "filling" })))
    sized = buildRequest(services, run, setup);
  try {
    return await askModel(services, run, setup, sized);
  } catch (error) {
    // The window is smaller than Foyer was told, and all that is known of it is that this much did not fit.
    const isFull = error instanceof ModelError && error.kind === "context_full";
    if (!isFull || !(await compact(services, run, setup, { room: sized.used, cause: "refused" }))) throw error;
    return askModel(services, run, setup, buildRequest(services, run, setup));
  }
}

/** Summarises a whole chat at the person's wish. */
export async function compactByHand(services: Services, run: Run): Promise<void> {
  const setup = await setUpTurn(services, run);
  await compact(services, run, setup, { room: buildRequest(services, run, setup).room, cause: "asked" });
}
