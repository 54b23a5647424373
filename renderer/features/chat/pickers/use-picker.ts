import { type KeyboardEvent, useId, useMemo, useState } from "react";
import type { Loaded } from "../../../bridge/use-loaded.ts";
import { type Listing, useListing } from "./use-listing.ts";

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };
const PAGES: Record<string, number> = { PageDown: 6, PageUp: -6 };

export interface Picker<Item> {
  listId: string;
  listing: Loaded<Listing<Item>>;
  matches: Item[];
  activeIndex: number;
  /** For the input that holds the focus while the list is open. */
  inputProps: { "aria-controls"?: string; "aria-activedescendant"?: string };
  activate(index: number): void;
  pick(item: Item): void;
  /** Whether the picker used the key. */
  handleKey(event: KeyboardEvent): boolean;
}

interface PickerOptions<Item> {
  /** Null while the picker is closed. */
  query: string | null;
  list(): Promise<Listing<Item>>;
  pick(item: Item): void;
  close(): void;
}

/**
 * A searchable list that is steered from a text field. Unlike the other lists it does without `useListbox`: Zag walks
 * its whole collection on each render, which for 50,000 resources added 22 to 29 ms to every key.
 */
export function usePicker<Item>({ query, list, pick, close }: PickerOptions<Item>): Picker<Item> {
  const listId = useId();
  const listing = useListing(list, query !== null);
  const matches = useMemo(
    () => (listing.status === "ready" && query !== null ? listing.value.search(query) : []),
    [listing, query],
  );

  // Tied to the query rather than the matches, so that a refreshed list does not jump to its top.
  const [active, setActive] = useState({ query, index: 0 });
  if (active.query !== query) setActive({ query, index: 0 });
  const within = (index: number): number => Math.max(0, Math.min(index, matches.length - 1));
  const activeIndex = within(active.index);
  const activate = (index: number): void => setActive({ query, index });

  function handleKey(event: KeyboardEvent): boolean {
    if (query === null || event.shiftKey) return false;
    const match = matches[activeIndex];
    const step = STEPS[event.key];
    const page = PAGES[event.key];
    if (event.key === "Escape") close();
    else if (!match) return false;
    else if (step) activate((activeIndex + step + matches.length) % matches.length);
    else if (page) activate(within(activeIndex + page));
    else if (event.key === "Enter" || event.key === "Tab") pick(match);
    else return false;
    event.preventDefault();
    return true;
  }

  const inputProps =
    matches.length > 0 ? { "aria-controls": listId, "aria-activedescendant": `${listId}-${activeIndex}` } : {};
  return { listId, listing, matches, activeIndex, inputProps, activate, pick, handleKey };
}
