import { create } from "zustand";
import type { Chat } from "../../shared/chat.ts";
import { CHATS_PER_PROJECT } from "../../shared/chat.ts";
import { messageOf } from "../../shared/errors.ts";
import type { HostEvent } from "../../shared/events.ts";
import { changedElsewhere, createMirror, type Mirror } from "../bridge/mirror.ts";
import { request } from "../bridge/request.ts";

const PAGE = 40;

interface ChatList {
  /** The latest of each project and of none. Pinned ones first, then the newest; null until loaded. */
  chats: Chat[] | null;
  /** Of those in no project. */
  hasMore: boolean;
  /** How many chats each project has, also one that is gone. */
  totals: ReadonlyMap<string, number>;
  error: string | null;
}

export const useChats = create<ChatList>(() => ({ chats: null, hasMore: false, totals: new Map(), error: null }));

let limit = PAGE;
const projectLimits = new Map<string, number>();
let mirror: Mirror | undefined;

function sorted(chats: Iterable<Chat>): Chat[] {
  return [...chats].sort((a, b) => Number(b.isPinned) - Number(a.isPinned) || b.updatedAt - a.updatedAt);
}

export function reloadChats(): void {
  mirror?.load().catch((error) => useChats.setState({ error: messageOf(error) }));
}

export function loadMoreChats(): void {
  limit = (useChats.getState().chats?.filter(({ project }) => project === null).length ?? 0) + PAGE;
  reloadChats();
}

/** From now on, the list holds at least this many of the project's chats. */
export function loadProjectChats(project: string, count: number): void {
  if (count <= (projectLimits.get(project) ?? CHATS_PER_PROJECT)) return;
  projectLimits.set(project, count);
  reloadChats();
}

/** All at once, because renaming a project tells of each of its chats. */
function apply(events: HostEvent[]): void {
  const changes = events.filter((event) => event.type === "chat" || event.type === "chat_deleted");
  let isStale = changedElsewhere(events);
  if (changes.length > 0) {
    const { chats, totals } = useChats.getState();
    const byId = new Map(chats?.map((chat) => [chat.id, chat]));
    for (const event of changes) {
      // Only the core knows a project's total, and which chat moves up when one leaves.
      if (event.type === "chat") {
        isStale ||= event.chat.project !== (byId.get(event.chat.id)?.project ?? null);
        byId.set(event.chat.id, event.chat);
      } else {
        isStale ||= totals.size > 0;
        byId.delete(event.chatId);
      }
    }
    useChats.setState({ chats: sorted(byId.values()) });
  }
  if (isStale) reloadChats();
}

export function followChats(): void {
  mirror = createMirror({
    fetch: () => request("chats.list", { limit, projectLimits: [...projectLimits] }),
    adopt: ({ chats, hasMore, totals }) =>
      useChats.setState({ chats: sorted(chats), hasMore, totals: new Map(totals), error: null }),
    apply,
  });
  reloadChats();
}
