import type { Chat, Part } from "../../../shared/chat.ts";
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

/** The model, the system prompt and the tools are fixed on a turn's first step. */
export async function setUpTurn(services: Services, run: Run): Promise<TurnSetup> {
  const { store, models } = services;
  if (!store.turns.current(run.chatId).prefixId) await fixPrefix(services, run);
  const turn = store.turns.current(run.chatId) as Turn & { model: string; prefixId: string };
  run.model ??= await models.open(turn.model);
  const window = models.contextWindow(turn.model);
  const target = { window, model: turn.model, prefixId: turn.prefixId, type: models.typeOf(turn.model) };
  return { turn, prefix: store.turns.prefix(turn.prefixId), target, model: run.model };
}

async function fixPrefix(services: Services, { chatId, signal }: Run): Promise<void> {
  const { store, servers, models } = services;
  const chat = store.chats.get(chatId);
  const model = models.choose(chat.model);
  await servers.prepare(signal, chat.switchedOff);
  signal.throwIfAborted();
  const { prefix, notices } = prefixFor(services, chat, model);
  const head = store.messages.head(chatId);
  const isCut = (part: Part): boolean =>
    part.type === "text" && fitted(part.text, models.contextWindow(model)) !== part.text;
  if (head?.role === "user" && head.parts.some(isCut)) notices.push(TOO_LONG);
  store.turns.fixPrefix(store.turns.current(chatId), model, prefix, [...chat.notices, ...notices]);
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

/** Without Intl, whose first use would delay the first request. */
function localDate(): string {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate())).toISOString().slice(0, 10);
}
