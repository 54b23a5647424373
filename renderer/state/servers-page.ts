import { create } from "zustand";
import type { Call } from "../../shared/call.ts";
import { showView, useNavigation } from "./navigation.ts";
import { useServers } from "./servers.ts";

/** Where the person is within the Servers view. */
interface Place {
  page: "list" | "add" | "editor";
  /** The way of adding that the page "add" shows. */
  source: "paste" | "form" | "import";
  server: string | null;
  tab: "tools" | "context" | "log";
  /** Narrows the log to one call. */
  callId: string | null;
  /** The server whose entry the editor opens at. */
  entry: string | null;
}

const START: Place = { page: "list", source: "paste", server: null, tab: "tools", callId: null, entry: null };

export const usePlace = create<Place>(() => START);

// A link to "Servers" from anywhere leads to the list, never to a page that was left earlier.
useNavigation.subscribe(() => usePlace.setState(START));

export function showPage(page: Place["page"]): void {
  usePlace.setState({ page, entry: null });
}

export function showAdding(source: Place["source"]): void {
  usePlace.setState({ page: "add", source });
}

export function editEntry(server: string): void {
  usePlace.setState({ page: "editor", server, entry: server });
}

export function showServer(server: string): void {
  usePlace.setState({ page: "list", server, callId: null });
}

/** Leads to a call's messages in its server's log, if it can have any. */
export function useShowMessages(call: Call | undefined): (() => void) | undefined {
  const isListed = useServers(({ servers }) => servers.some(({ name }) => name === call?.server));
  if (!call || !isListed || call.startedAt === null || call.importedAt) return undefined;
  return () => {
    showView("servers");
    usePlace.setState({ server: call.server, tab: "log", callId: call.id });
  };
}
