import { messageIdOf } from "../../../shared/call.ts";
import type { ChatPage, PagePlace } from "../../../shared/chat.ts";
import type { StoredMessage } from "../store/messages.ts";
import type { Store } from "../store/store.ts";

const PAGE_SIZE = 30;
const AROUND = 15;

/** Reads only the page, so a chat's length does not matter. */
export function pageOf(store: Store, chatId: string, place: PagePlace, streaming?: StoredMessage): ChatPage {
  const chat = store.chats.get(chatId);
  const messages = messagesAt(store, chatId, place).map((it) =>
    it.id === streaming?.id ? structuredClone(streaming) : it,
  );
  const ids = messages.map(({ id }) => id);
  const lastId = ids.at(-1) ?? place.after ?? null;
  // Whichever part of the chat is shown, the window must know that calls wait.
  const open = [...store.calls.unfinished(chatId), ...store.calls.outsideTurns()].filter(
    (call) => call.chatId === chatId && !ids.includes(messageIdOf(call) ?? ""),
  );
  return {
    chat,
    messages,
    calls: [...store.calls.ofMessages(ids), ...open],
    forks: store.tree.forks(chatId, [messages[0]?.parentId ?? null, ...ids]),
    hasEarlier: Boolean(messages[0]?.parentId),
    hasLater: lastId !== null && store.tree.below(chatId, lastId, 1) !== lastId,
    isOtherBranch: store.tree.isLeft(lastId),
  };
}

function messagesAt({ messages, tree }: Store, chatId: string, { before, after, around }: PagePlace): StoredMessage[] {
  const middle = around && tree.messageAt(around);
  if (middle) return messages.branch(chatId, { limit: 2 * AROUND + 1, last: tree.below(chatId, middle, AROUND) });
  if (!after) return messages.branch(chatId, { limit: PAGE_SIZE, before });
  const found = messages.branch(chatId, { limit: PAGE_SIZE, last: tree.below(chatId, after, PAGE_SIZE) });
  return found.slice(found.findIndex(({ id }) => id === after) + 1);
}
