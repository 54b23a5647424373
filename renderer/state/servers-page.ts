import { create } from "zustand";
import type { ArgumentsDraft } from "../../shared/arguments-draft.ts";
import { type Call, serverOf } from "../../shared/call.ts";
import { showView, useNavigation } from "./navigation.ts";
import { useServers } from "./servers.ts";

/** Where the person is within the Servers view. */
interface ServersPage {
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

const START: ServersPage = { page: "list", source: "paste", server: null, tab: "tools", callId: null, entry: null };

export const useServersPage = create<ServersPage>(() => START);

// A link to "Servers" from anywhere leads to the list, never to a page that was left earlier.
useNavigation.subscribe(() => useServersPage.setState(START));

export function showPage(page: ServersPage["page"]): void {
  useServersPage.setState({ page, entry: null });
}

export function showAdding(source: ServersPage["source"]): void {
  useServersPage.setState({ page: "add", source });
}

export function editEntry(server: string): void {
  useServersPage.setState({ page: "editor", server, entry: server });
}

export function showServer(server: string): void {
  useServersPage.setState({ page: "list", server, callId: null });
}

/** Leads to a call's messages in its server's log, if it can have any. */
export function useShowMessages(call: Call | undefined): (() => void) | undefined {
  const server = call ? serverOf(call) : null;
  const isListed = useServers(({ servers }) => servers.some(({ name }) => name === server));
  if (!call || !isListed || call.startedAt === null || call.importedAt) return undefined;
  return () => {
    showView("servers");
    useServersPage.setState({ server, tab: "log", callId: call.id });
  };
}

/** What a person left in a tool's form. It is only in memory, since it may hold a password. */
interface ToolForm {
  draft?: ArgumentsDraft;
  isOpen?: boolean;
  /** The call before a refused run, whose result would pass for that run's. */
  outdatedCallId?: string;
}

const UNTOUCHED: ToolForm = {};
const useToolForms = create<Record<string, ToolForm>>(() => ({}));

export function useToolForm(server: string, tool: string): [ToolForm, (change: ToolForm) => void] {
  const key = JSON.stringify([server, tool]);
  const form = useToolForms((forms) => forms[key] ?? UNTOUCHED);
  return [form, (change) => useToolForms.setState((forms) => ({ [key]: { ...forms[key], ...change } }))];
}
