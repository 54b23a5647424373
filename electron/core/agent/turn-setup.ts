import type { Chat } from "../../../shared/chat.ts";
import { fitted, type Target } from "../context/history.ts";
import { type BuiltPrefix, buildPrefix } from "../context/prefix.ts";
import type { Model } from "../models/model.ts";
import type { Prefix, Turn } from "../store/turns.ts";
import type { Run } from "./run.ts";
import type { Services } from "./services.ts";

/** What stays the same for every request of a turn. */
export interface TurnSetup {
  turn: Turn & { model: string };
  prefix: Prefix;
  target: Target;
  model: Model;
}

const TOO_LONG =
  "Your message is too long for the model's window, so the model got only its start and end. Attach the text as a file to let it search all of it.";

/** A run keeps its model, which remembers what the provider refused. */
const openModels = new WeakMap<Run, Model>();

/** Without Intl, whose first use would delay the first request. */
function localDate(): string {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate())).toISOString().slice(0, 10);
}

/** With the servers as they are now. */
export function prefixFor(
  { store, servers, models, settings, trust }: Services,
  { id, switchedOff }: Pick<Chat, "id" | "switchedOff">,
  model: string,
): BuiltPrefix {
  const catalogue = servers.catalogue(switchedOff);
  const { systemPrompt, toolMode, pinnedTools } = settings.value;
  const guides = catalogue.servers.map((server) => ({
    server,
    instructions: trust.claims.acceptedInstructions(server),
  }));
  const built = buildPrefix({
    tools: catalogue.tools,
    guides: guides.filter(({ instructions }) => instructions),
    type: models.typeOf(model),
    window: models.contextWindow(model),
    mode: toolMode,
    pinned: pinnedTools,
    instructions: systemPrompt,
    hasStoredContent: store.contents.existIn(id),
    today: localDate(),
  });
  return { ...built, notices: [...catalogue.notices, ...built.notices] };
}

/** Fixes the model, the system prompt and the tools on a turn's first step. */
export async function setUpTurn(services: Services, run: Run): Promise<TurnSetup> {
  const { store, servers, models } = services;
  const { chatId, signal } = run;
  if (!store.turns.current(chatId).prefixId) {
    const chat = store.chats.get(chatId);
    const model = models.choose(chat.model);
    await servers.prepare(signal, chat.switchedOff);
    signal.throwIfAborted();
    const { prefix, notices } = prefixFor(services, chat, model);
    const head = store.messages.head(chatId);
    if (
      head?.role === "user" &&
      head.parts.some((it) => it.type === "text" && fitted(it.text, models.contextWindow(model)) !== it.text)
    )
      notices.push(TOO_LONG);
    store.turns.fixPrefix(store.turns.current(chatId), model, prefix, [...chat.notices, ...notices]);
  }
  const turn = store.turns.current(chatId) as Turn & { model: string; prefixId: string };
  const model = openModels.get(run) ?? (await models.open(turn.model));
  openModels.set(run, model);
  const window = models.contextWindow(turn.model);
  const target = { window, model: turn.model, prefixId: turn.prefixId, type: models.typeOf(turn.model) };
  return { turn, prefix: store.turns.prefix(turn.prefixId), target, model };
}
