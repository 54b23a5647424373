import { setTimeout as sleep } from "node:timers/promises";
import { toModelMessages } from "../context/history.ts";
import { buildPrefix, toModelTool } from "../context/prefix.ts";
import { type Model, ModelError, type ModelRequest, type StepEvent } from "../models/model.ts";
import type { Prefix, Turn } from "../store/turns.ts";
import { Answer } from "./answer.ts";
import { propose } from "./proposal.ts";
import { applyRuling, rule } from "./ruling.ts";
import type { Run } from "./run.ts";
import type { Services } from "./services.ts";

const MAX_RETRIES = 3;
const MAX_RETRY_WAIT_MS = 120_000;

type PreparedTurn = Turn & { model: string; prefixId: string };
type CallEvent = Extract<StepEvent, { type: "call" }>;
type TextEvent = Extract<StepEvent, { block: string }>;

/** A run keeps its model, which remembers what the provider refused. */
const openModels = new WeakMap<Run, Model>();

/** Fixes the model, the system prompt and the tools on a turn's first step. */
async function prepareTurn(services: Services, { chatId, signal }: Run): Promise<PreparedTurn> {
  const { store, servers, models, settings, trust } = services;
  const turn = store.turns.current(chatId);
  if (turn.model && turn.prefixId) return turn as PreparedTurn;
  const chat = store.chats.get(chatId);
  const model = models.choose(chat.model);
  const type = models.typeOf(model);
  const catalogue = await servers.catalogue(signal, chat.switchedOff);
  signal.throwIfAborted();
  const { prefix, notices } = buildPrefix({
    tools: catalogue.tools,
    guides: catalogue.servers
      .map((server) => ({ server, instructions: trust.claims.acceptedInstructions(server) }))
      .filter(({ instructions }) => instructions),
    type,
    instructions: settings.value.systemPrompt,
    hasStoredContent: store.contents.existIn(chatId),
    today: new Date().toLocaleDateString("sv"),
  });
  store.turns.fixPrefix(turn, model, prefix, [...chat.notices, ...catalogue.notices, ...notices]);
  return store.turns.current(chatId) as PreparedTurn;
}

function buildRequest({ store, models, settings }: Services, turn: PreparedTurn, prefix: Prefix): ModelRequest {
  const messages = store.messages.branch(turn.chatId);
  const calls = store.calls.ofMessages(messages.map(({ id }) => id));
  const history = { messages, calls, excerpts: store.contents.excerpts(turn.chatId) };
  return {
    system: prefix.system,
    tools: prefix.tools.map(toModelTool),
    messages: toModelMessages(history, { ...turn, type: models.typeOf(turn.model) }),
    reasoningEffort: settings.value.reasoningEffort,
  };
}

function addNotice({ store, masker }: Services, turn: PreparedTurn, prefix: Prefix, text: string): void {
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

async function streamWithRetries(
  { events, masker }: Services,
  run: Run,
  attempt: () => Promise<CallEvent[]>,
): Promise<CallEvent[]> {
  const { chatId, signal } = run;
  for (let retries = 0; ; retries++) {
    try {
      return await attempt();
    } catch (error) {
      if (signal.aborted || !(error instanceof ModelError) || error.retryAfterMs === undefined) throw error;
      const wait = error.retryAfterMs || 1_000 * 2 ** retries;
      // Once the person has seen part of an answer, whether to go on is their choice.
      if (!run.answer?.isEmpty || retries === MAX_RETRIES || wait > MAX_RETRY_WAIT_MS) throw error;
      events.emit({
        type: "retry",
        chatId,
        retry: { at: Date.now() + wait, attempt: retries + 1, reason: masker.mask(error.message) },
      });
      await sleep(wait, undefined, { signal }).finally(() => events.emit({ type: "retry", chatId, retry: null }));
    }
  }
}

/** Asks the model once, and commits its answer together with its calls. Returns whether it made any. */
export async function takeStep(services: Services, run: Run): Promise<boolean> {
  const { store, models } = services;
  const turn = await prepareTurn(services, run);
  const model = openModels.get(run) ?? (await models.open(turn.model));
  openModels.set(run, model);
  const prefix = store.turns.prefix(turn.prefixId);
  const request = buildRequest(services, turn, prefix);
  const answer = new Answer(services, store.messages.draft(turn, "assistant"));
  run.answer = answer;
  try {
    const notify = (text: string): void => addNotice(services, turn, prefix, text);
    const requested = await streamWithRetries(services, run, () =>
      stream(model.step(request, run.signal), answer, notify, run.signal),
    );
    if (answer.isEmpty && requested.length === 0 && turn.steps === 0) {
      throw new ModelError("provider", "The model's answer was empty. Continue to ask again.");
    }
    const proposals = await Promise.all(
      requested.map(async (event) => ({ event, ...(await propose(services, answer.message, prefix, event)) })),
    );
    if (proposals.length > 0) services.config.catchUp();
    store.transaction(() => {
      for (const { event, call } of proposals) {
        answer.message.parts.push({
          type: "call",
          callId: call.id,
          name: event.name,
          providerCallId: event.id,
          replay: event.replay,
        });
      }
      answer.finish("complete");
      for (const { call, content } of proposals) {
        if (content) store.contents.add(turn.chatId, content.stored);
        store.calls.add(call.status === "awaiting_approval" ? { ...call, ...applyRuling(rule(services, call)) } : call);
      }
      store.turns.countStep(turn.id);
    });
    return proposals.length > 0;
  } catch (error) {
    answer.message.parts = answer.message.parts.filter(({ type }) => type !== "call");
    answer.finish("incomplete");
    throw error;
  } finally {
    run.answer = undefined;
  }
}
