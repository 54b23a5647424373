import { create } from "zustand";
import type { Place, Snippet } from "../../../../shared/search.ts";
import { showAround, useConversation } from "../../../state/conversation.ts";
import { openChat } from "../../../state/navigation.ts";

/** The match that the conversation is scrolled to. */
export interface Spot extends Place {
  pattern: RegExp;
  nth: number;
  snippet: Snippet;
}

interface Search {
  isSearching: boolean;
  /** Counts the requests for the find bar, each of which gives it the focus. Zero while it is closed. */
  findRequests: number;
  spot: Spot | null;
}

export const useSearch = create<Search>(() => ({ isSearching: false, findRequests: 0, spot: null }));

export function setSearching(isSearching: boolean): void {
  useSearch.setState({ isSearching });
}

export function openFind(): void {
  useSearch.setState(({ findRequests }) => ({ findRequests: findRequests + 1 }));
}

export function endFinding(): void {
  useSearch.setState({ findRequests: 0, spot: null });
}

export function showSpot(spot: Spot | null): void {
  const isLoaded = useConversation.getState().transcript?.messages.some(({ id }) => id === spot?.messageId);
  if (spot?.messageId && !isLoaded) showAround(spot.messageId);
  useSearch.setState({ spot });
}

export function openSpot(spot: Spot): void {
  useSearch.setState({ isSearching: false, findRequests: 0 });
  openChat(spot.chatId);
  showSpot(spot);
}

useConversation.subscribe((now, before) => {
  if (now.chatId !== before.chatId) endFinding();
  else if (now.returnsToEnd !== before.returnsToEnd) useSearch.setState({ spot: null });
});
