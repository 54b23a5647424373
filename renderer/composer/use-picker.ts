import { type KeyboardEvent, useCallback, useId, useMemo, useState } from "react";
import type { Responses } from "../../shared/ipc.ts";
import type { Resource } from "../../shared/library.ts";
import { request } from "../bridge/request.ts";
import { type Loaded, useLoaded } from "../bridge/use-loaded.ts";
import { useServers } from "../servers/store.ts";
import { searchResources } from "./resource-search.ts";

export interface Picker {
  listId: string;
  listing: Loaded<Responses["resources.list"]>;
  matches: Resource[];
  activeIndex: number;
  /** For the input that holds the focus while the list is open. */
  inputProps: { "aria-controls"?: string; "aria-activedescendant"?: string };
  activate(index: number): void;
  pick(resource: Resource): void;
  /** Whether the picker used the key. */
  handleKey(event: KeyboardEvent): boolean;
}

/** The state of the resource picker. A null query means that it is closed. */
export function usePicker(query: string | null, pick: (resource: Resource) => void, close: () => void): Picker {
  const listId = useId();
  const readyCount = useServers(({ servers }) => servers.filter(({ state }) => state.status === "ready").length);
  // Listed again when a server comes up or goes down.
  const list = useCallback(() => request("resources.list", {}), [readyCount]);
  const listing = useLoaded(query === null ? null : list);
  const matches = useMemo(
    () => (listing.status === "ready" && query !== null ? searchResources(listing.value.resources, query) : []),
    [listing, query],
  );

  const [active, setActive] = useState({ matches, index: 0 });
  const activeIndex = active.matches === matches ? active.index : 0;
  const activate = (index: number): void => setActive({ matches, index });

  function handleKey(event: KeyboardEvent): boolean {
    if (query === null || event.shiftKey) return false;
    const match = matches[activeIndex];
    if (event.key === "Escape") close();
    else if (match && event.key === "ArrowDown") activate((activeIndex + 1) % matches.length);
    else if (match && event.key === "ArrowUp") activate((activeIndex + matches.length - 1) % matches.length);
    else if (match && (event.key === "Enter" || event.key === "Tab")) pick(match);
    // An Enter meant for a list that has not arrived yet must not send the message.
    else if (event.key !== "Enter" || listing.status !== "loading") return false;
    event.preventDefault();
    return true;
  }

  const inputProps =
    matches.length > 0 ? { "aria-controls": listId, "aria-activedescendant": `${listId}-${activeIndex}` } : {};
  return { listId, listing, matches, activeIndex, inputProps, activate, pick, handleKey };
}
