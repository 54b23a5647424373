import { resultBudget } from "../context/excerpt.ts";
import { ModelError, type ModelRequest, type StepEvent } from "../models/model.ts";
import { type Proposal, propose, type RequestedCall } from "../calls/proposal.ts";
import { Repeats } from "../calls/repeats.ts";
import { applyRuling, rule } from "../calls/ruling.ts";
import type { Run } from "./run.ts";
import type { Services } from "./services.ts";
import { Answer, type TextEvent } from "./answer.ts";
import { withRetries } from "./retries.ts";
import { checkSpendingCap, priced } from "./spending.ts";
import type { TurnSetup } from "./turn-setup.ts";

export interface EstimatedRequest {
  request: ModelRequest;
  /** Foyer's count of its tokens, kept beside the provider's to calibrate the next. */
  estimate: number;
}

export interface Step {
  madeCalls: boolean;
}

/** Asks the model once, and commits its answer together with its calls. */
export async function askModel(
  services: Services,
  run: Run,
  setup: TurnSetup,
  { request, estimate }: EstimatedRequest,
): Promise<Step> {
  const { turn, prefix, model, target } = setup;
  await checkSpendingCap(services, turn.chatId, turn.model);
  const answer = new Answer(services, services.store.messages.draft(turn, "assistant"));
  const { message } = answer;
  const notify = (text: string): void => addNotice(services, setup, text);
  run.answer = answer;
  try {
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
    const budget = resultBudget(target.window, requested.length);
    const proposals = await Promise.all(requested.map((it) => propose(services, message, prefix, it, budget)));
    commit(services, setup, answer, proposals);
    return { madeCalls: proposals.length > 0 };
  } catch (error) {
    message.parts = message.parts.filter(({ type }) => type !== "call");
    answer.finish("incomplete");
    throw error;
  } finally {
    run.answer = undefined;
  }
}

/** Returns calls only from an answer that ended properly: any other may hold half of one. */
async function stream(
  events: AsyncIterable<StepEvent>,
  answer: Answer,
  notify: (text: string) => void,
  signal: AbortSignal,
): Promise<RequestedCall[]> {
  const calls: RequestedCall[] = [];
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

/** One transaction holds the answer and a row for each call, already ruled on. */
function commit(services: Services, { turn }: TurnSetup, answer: Answer, proposals: Proposal[]): void {
  const { store, config } = services;
  if (proposals.length > 0) config.catchUp();
  store.transaction(() => {
    answer.message.parts.push(...proposals.map(({ part }) => part));
    answer.finish("complete");
    const repeats = new Repeats(store, turn.chatId);
    for (const { call, content } of proposals) {
      if (content) store.contents.add(turn.chatId, content.stored);
      store.calls.add(call.finishedAt ? call : { ...call, ...applyRuling(rule(services, call, repeats)) });
    }
    store.turns.countStep(turn.id);
  });
}

function addNotice({ store, masker }: Services, { turn, prefix }: TurnSetup, text: string): void {
  const notices = new Set([...store.chats.get(turn.chatId).notices, masker.mask(text)]);
  store.turns.fixPrefix(turn, turn.model, prefix, [...notices]);
}
