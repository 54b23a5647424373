import { create } from "zustand";
import type { Chat } from "../../shared/chat.ts";
import { messageOf } from "../../shared/errors.ts";
import { changedElsewhere, createMirror, type Mirror } from "../bridge/mirror.ts";
import { request } from "../bridge/request.ts";

const PAGE = 40;

interface ChatList {
  /** Pinned ones first, then the newest; null until loaded. */
  chats: Chat[] | null;
  hasMore: boolean;
  error: string | null;
}

export const useChats = create<ChatList>(() => ({ chats: null, hasMore: false, error: null }));

let limit = PAGE;
let mirror: Mirror | undefined;

function withChat(chats: Chat[], chat: Chat): Chat[] {
  const isListed = chats.some(({ id }) => id === chat.id);
  const all = isListed ? chats.map((other) => (other.id === chat.id ? chat : other)) : [chat, ...chats];
  return all.sort((a, b) => Number(b.isPinned) - Number(a.isPinned) || b.updatedAt - a.updatedAt);
}

export function reloadChats(): void {
  mirror?.load().catch((error) => useChats.setState({ error: messageOf(error) }));
}

export function loadMoreChats(): void {
  limit = (useChats.getState().chats?.length ?? 0) + PAGE;
  reloadChats();
}

export function followChats(): void {
  mirror = createMirror({
    fetch: () => request("chats.list", { limit }),
    adopt: ({ chats, hasMore }) => useChats.setState({ chats, hasMore, error: null }),
    apply(events) {
      for (const event of events) {
        if (event.type === "chat") useChats.setState(({ chats }) => ({ chats: withChat(chats ?? [], event.chat) }));
        if (event.type === "chat_deleted")
          useChats.setState(({ chats }) => ({ chats: chats?.filter(({ id }) => id !== event.chatId) }));
      }
      if (changedElsewhere(events)) reloadChats();
    },
  });
  reloadChats();
}
