import type { ContextShare, ContextUse } from "../../../shared/context.ts";
import type { Request } from "../../../shared/ipc.ts";
import { COMPACTS_AT } from "../context/compaction.ts";
import { toModelMessages } from "../context/history.ts";
import { prefixTokens, searchesTools } from "../context/prefix.ts";
import { messageTokens, sum } from "../context/tokens.ts";
import { calibration, loadHistory } from "../context/window-use.ts";
import { hasPrice } from "../models/cost.ts";
import { fingerprint } from "../base/fingerprint.ts";
import type { Services } from "../agent/services.ts";
import { prefixFor } from "../agent/turn-setup.ts";

/** What the next request of a chat, or the first of a new one, would hold. */
export async function contextUse(services: Services, request: Request<"chat.context">): Promise<ContextUse> {
  const { store, servers, models, settings } = services;
  const chat = request.chatId
    ? store.chats.get(request.chatId)
    : { id: "", model: request.model ?? null, switchedOff: request.switchedOff ?? [] };
  const model = models.choose(chat.model);
  const { prefix, serverTokens } = prefixFor(services, chat, model);
  const window = models.contextWindow(model);
  const target = { model, window, type: models.typeOf(model), prefixId: fingerprint(prefix) };
  const history = loadHistory(store, chat.id);
  const tokensOf = (messages: typeof history.messages): number =>
    messages.length > 0 ? sum(toModelMessages({ ...history, messages }, target).map(messageTokens)) : 0;
  const whole = tokensOf(history.messages);
  const unattached = tokensOf(
    history.messages.map((it) => ({ ...it, parts: it.parts.filter(({ type }) => type !== "attachment") })),
  );

  const fixed = prefixTokens(prefix);
  const estimated: ContextShare[] = [
    { kind: "system", tokens: fixed - sum([...serverTokens.values()]) },
    ...[...serverTokens].map(([server, tokens]): ContextShare => ({ kind: "server", server, tokens })),
    { kind: "history", tokens: unattached },
    { kind: "attachments", tokens: whole - unattached },
  ];
  const { ratio, overhead } = calibration(history, target);
  const counted = fixed * ratio + overhead;
  return {
    model,
    window,
    shares: estimated.map((share) => ({
      ...share,
      tokens: Math.max(0, Math.round(share.tokens * ratio + (share.kind === "system" ? overhead : 0))),
    })),
    compactsAt: Math.round(counted + (window - counted) * COMPACTS_AT),
    toolCount: servers.catalogue(chat.switchedOff).tools.length,
    searchesTools: searchesTools(prefix),
    spent: store.messages.spending(chat.id),
    hasPrice: await hasPrice(settings.value, model),
  };
}
