import { useCallback } from "react";
import type { ListProblems } from "../../../../shared/catalogue.ts";
import { useEventCount } from "../../../bridge/use-event-count.ts";
import { type Loaded, useLoaded } from "../../../bridge/use-loaded.ts";
import { useServers } from "../../../state/servers.ts";
import type { Search } from "../../../ui/search.ts";

const LIBRARY_EVENTS = ["library_changed"] as const;

export interface Listing<Item> {
  total: number;
  search: Search<Item>;
  problems: ListProblems;
}

/** While open, lists again whenever a server comes up, goes down or says that its lists have changed. */
export function useListing<Item>(list: () => Promise<Listing<Item>>, isOpen: boolean): Loaded<Listing<Item>> {
  const ready = useServers(({ servers }) =>
    JSON.stringify(servers.filter(({ state }) => state.status === "ready").map(({ name }) => name)),
  );
  const changes = useEventCount(LIBRARY_EVENTS);
  const load = useCallback(() => list(), [list, ready, changes]);
  return useLoaded(isOpen ? load : null);
}
