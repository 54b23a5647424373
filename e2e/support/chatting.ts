import type { Draft } from "../../electron/core/chats/attachments.ts";
import type { Allowance, Decision } from "../../shared/call.ts";
import type { Host } from "./core.ts";

export const ONCE: Allowance = { action: "allow", scope: "once" };

/** A person's moves in a host's chats. Each resolves to the chat as it stands when its turn has paused. */
export function chatting({ api, store }: Host) {
  async function paused(chatId: string) {
    await api.chats.paused(chatId);
    const messages = store.messages.branch(chatId);
    const calls = store.calls.ofMessages(messages.map(({ id }) => id));
    return {
      ...api.chats.page(chatId),
      messages,
      calls,
      waiting: calls.filter(({ status }) => status === "awaiting_approval"),
    };
  }
  return {
    paused,
    say: async (text = "Go", chatId: string | null = null, more: Partial<Draft> = {}) =>
      paused((await api.chats.send({ chatId, text, attachments: [], ...more })).id),
    decide: async (id: string, decision: Decision = ONCE) => paused((await api.calls.decide(id, decision)) ?? ""),
  };
}
