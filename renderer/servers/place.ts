import { create } from "zustand";
import { showView, useNavigation } from "../app/navigation.ts";

/** Where the person is within the Servers view. */
interface Place {
  page: "list" | "add" | "editor";
  server: string | null;
  tab: "tools" | "log";
  /** Narrows the log to one call. */
  callId: string | null;
}

const START: Place = { page: "list", server: null, tab: "tools", callId: null };

export const usePlace = create<Place>(() => START);

// A link to "Servers" from anywhere leads to the list, never to a page that was left earlier.
useNavigation.subscribe(() => usePlace.setState(START));

export function showPage(page: Place["page"]): void {
  usePlace.setState({ page });
}

export function showServer(server: string): void {
  usePlace.setState({ page: "list", server, callId: null });
}

export function showMessagesOf(server: string, callId: string): void {
  showView("servers");
  usePlace.setState({ server, tab: "log", callId });
}
