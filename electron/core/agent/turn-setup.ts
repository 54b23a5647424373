import type { Part } from "../../../shared/chat.ts";
import { OFFERED_OWN_TOOLS } from "../calls/own-tools/own-tools.ts";
import type { Target } from "../context/history.ts";
import { fitted } from "../context/history.ts";
import type { BuiltPrefix } from "../context/prefix.ts";
import { buildPrefix } from "../context/prefix.ts";
import type { Servers } from "../mcp/connection/servers.ts";
import type { Model } from "../models/model.ts";
import type { Models } from "../models/models.ts";
import type { Scope } from "../scope/scope.ts";
import type { Store } from "../store/store.ts";
import type { Prefix, Turn } from "../store/turns.ts";
import type { ServerClaims } from "../trust/server-claims.ts";
import type { Run } from "./run.ts";

/** What a step works with. All but the scope stays the same for every request of a turn. */
export interface TurnSetup {
  turn: Turn & { model: string };
  prefix: Prefix;
  target: Target;
  model: Model;
  scope: Scope;
}

const TOO_LONG =
  "Your message is too long for the model's window, so the model got only its start and end. Attach the text as a file to let it search all of it.";

interface SetupServices {
  store: Store;
  servers: Servers;
  models: Models;
  claims: ServerClaims;
}

/** Fixes the model, the system prompt and the tools on a turn's first step. */
export class TurnSetups {
  readonly #services: SetupServices;

  constructor(services: SetupServices) {
    this.#services = services;
  }

  async of(run: Run, scope: Scope): Promise<TurnSetup> {
    const { store, models } = this.#services;
    if (!store.turns.current(run.chatId).prefixId) await this.#fixPrefix(run, scope);
    const turn = store.turns.current(run.chatId) as Turn & { model: string; prefixId: string };
    run.model ??= await models.open(turn.model);
    const window = models.contextWindow(turn.model);
    const target = { window, model: turn.model, prefixId: turn.prefixId, type: models.typeOf(turn.model) };
    return { turn, prefix: store.turns.prefix(turn.prefixId), target, model: run.model, scope };
  }

  async #fixPrefix({ chatId, signal }: Run, scope: Scope): Promise<void> {
    const { store, servers, models } = this.#services;
    const model = models.choose(scope.model);
    await servers.prepare(signal, scope.switchedOff);
    signal.throwIfAborted();
    const { prefix, notices } = this.prefixFor(chatId, scope, model);
    const head = store.messages.head(chatId);
    const isCut = (part: Part): boolean =>
      part.type === "text" && fitted(part.text, models.contextWindow(model)) !== part.text;
    if (head?.role === "user" && head.parts.some(isCut)) notices.push(TOO_LONG);
    store.turns.fixPrefix(store.turns.current(chatId), model, prefix, [...store.chats.get(chatId).notices, ...notices]);
  }

  /** With the servers as they are now. */
  prefixFor(chatId: string, scope: Scope, model: string): BuiltPrefix & { toolCount: number } {
    const { store, servers, models, claims } = this.#services;
    const catalogue = servers.catalogue(scope.switchedOff);
    const guides = catalogue.servers.map((server) => ({ server, instructions: claims.acceptedInstructions(server) }));
    const built = buildPrefix({
      tools: catalogue.tools,
      ownTools: OFFERED_OWN_TOOLS,
      guides: guides.filter(({ instructions }) => instructions),
      type: models.typeOf(model),
      window: models.contextWindow(model),
      mode: scope.toolMode,
      pinned: scope.pinnedTools,
      instructions: scope.instructions,
      hasStoredContent: store.contents.existIn(chatId),
      today: localDate(),
    });
    return { ...built, notices: [...catalogue.notices, ...built.notices], toolCount: catalogue.tools.length };
  }
}

/** Without Intl, whose first use would delay the first request. */
function localDate(): string {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate())).toISOString().slice(0, 10);
}
