import type { Store } from "../store/store.ts";
import type { ChatFile } from "./chat-file.ts";

export function exportChat(store: Store, chatId: string): ChatFile {
  const { importedPins, ...chat } = store.chats.get(chatId);
  const all = store.messages.all(chatId).map(({ turnId, prefixId, ...message }) => message);
  const calls = store.calls.ofChat(chatId).map(({ turnId, fingerprint, owner, taskId, ...call }) => call);
  const current = new Set<string | null>(store.messages.branch(chatId).map(({ id }) => id));
  const contents = store.contents.listIn(chatId);
  return {
    format: "foyer-chat",
    version: 1,
    ...chat,
    pins: [...chat.pins, ...importedPins],
    sources: store.sources.of(chatId),
    messages: all.filter(({ id }) => current.has(id)),
    calls: calls.filter(({ messageId }) => current.has(messageId)),
    otherMessages: all.filter(({ id }) => !current.has(id)),
    otherCalls: calls.filter(({ messageId }) => !current.has(messageId)),
    order: all.map(({ id }) => id),
    contents: Object.fromEntries(contents.map(({ id }) => [id, store.contents.get(id)])),
    contentSources: Object.fromEntries(contents.map(({ id, source }) => [id, source])),
  };
}
