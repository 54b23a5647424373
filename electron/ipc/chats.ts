import type { Host } from "../core/host.ts";
import type { Handlers } from "./handlers.ts";

export function chatHandlers({ events, store, conversations }: Host): Handlers<"chat" | "chats"> {
  return {
    "chats.list": ({ limit }) => {
      const chats = store.chats.list(limit + 1);
      const recent = chats.slice(0, limit).filter(({ isPinned }) => !isPinned);
      return events.stamp({ chats: [...store.chats.pinned(), ...recent], hasMore: chats.length > limit });
    },
    "chat.page": ({ chatId, ...place }) => {
      const page = conversations.page(chatId, place);
      void conversations.attachments.watchPins(chatId);
      return events.stamp(page);
    },
    "chat.setPinned": (request) => conversations.attachments.setPinned(request),
    "chat.remember": ({ chatId }) => store.memory.set("lastChat", { chatId, at: Date.now() }),
    "chat.send": (draft) => conversations.send(draft),
    "chat.setModel": ({ chatId, model }) => store.chats.setModel(chatId, model),
    "chat.setSwitchedOff": ({ chatId, switchedOff }) => store.chats.setSwitchedOff(chatId, switchedOff),
    "chat.setSpendingCap": ({ chatId, spendingCap }) => store.chats.setSpendingCap(chatId, spendingCap),
    "chat.context": (request) => conversations.contextUse(request),
    "chat.compact": ({ chatId }) => conversations.compact(chatId),
    "chat.stop": ({ chatId }) => conversations.runner.stop(chatId),
    "chat.continue": ({ chatId }) => conversations.resume(chatId),
  };
}
