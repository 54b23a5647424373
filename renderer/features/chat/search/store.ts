import { create } from "zustand";
import type { Place, Snippet } from "../../../../shared/search.ts";
import { showAround, useConversation } from "../../../state/conversation.ts";
import { openChat } from "../../../state/navigation.ts";

/** The match that the conversation is scrolled to. */
export interface Match extends Place {
  pattern: RegExp;
  nth: number;
  snippet: Snippet;
}

interface Search {
  isSearching: boolean;
  /** Counts the requests for the find bar, each of which gives it the focus. Zero while it is closed. */
  findRequests: number;
  match: Match | null;
}

export const useSearch = create<Search>(() => ({ isSearching: false, findRequests: 0, match: null }));

export function setSearching(isSearching: boolean): void {
  useSearch.setState({ isSearching });
}

export function openFind(): void {
  useSearch.setState(({ findRequests }) => ({ findRequests: findRequests + 1 }));
}

export function endFinding(): void {
  useSearch.setState({ findRequests: 0, match: null });
}

export function showMatch(match: Match | null): void {
  const isLoaded = useConversation.getState().transcript?.messages.some(({ id }) => id === match?.messageId);
  if (match?.messageId && !isLoaded) showAround(match.messageId);
  useSearch.setState({ match });
}

export function openMatch(match: Match): void {
  useSearch.setState({ isSearching: false, findRequests: 0 });
  openChat(match.chatId);
  showMatch(match);
}

useConversation.subscribe((now, before) => {
  if (now.chatId !== before.chatId) endFinding();
  else if (now.returnsToEnd !== before.returnsToEnd) useSearch.setState({ match: null });
});
