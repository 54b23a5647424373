import { type KeyboardEvent, useEffect, useId, useMemo, useState } from "react";
import type { Loaded } from "../../../bridge/use-loaded.ts";
import { type Listing, useListing } from "./use-listing.ts";

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };
const PAGES: Record<string, number> = { PageDown: 6, PageUp: -6 };

/** What a search of the project's folder found. */
export interface FileMatches<Item> {
  total: number;
  problem: string | null;
  /** They are still those of an earlier query. */
  isPending: boolean;
  /** Puts them among the listing's matches. */
  join(matches: Item[]): Item[];
}

export interface Picker<Item> {
  listId: string;
  listing: Loaded<Listing<Item>>;
  /** Undefined without a folder. */
  files: FileMatches<Item> | undefined;
  /** More matches may yet come. */
  isPending: boolean;
  matches: Item[];
  /** How many of `matches` are from the listing. */
  listedCount: number;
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
  files?: FileMatches<Item>;
  pick(item: Item): void;
  close(): void;
}

/**
 * A searchable list that is steered from a text field. Unlike the other lists it does without `useListbox`: Zag walks
 * its whole collection on each render, which for 50,000 resources added 22 to 29 ms to every key.
 */
export function usePicker<Item>({ query, list, files, pick, close }: PickerOptions<Item>): Picker<Item> {
  const listId = useId();
  const listing = useListing(list, query !== null);
  const listed = useMemo(
    () => (listing.status === "ready" && query !== null ? listing.value.search(query) : []),
    [listing, query],
  );
  const matches = useMemo(() => (files && query !== null ? files.join(listed) : listed), [files, listed, query]);
  const isPending = listing.status === "loading" || files?.isPending === true;

  // Tied to the query rather than the matches, so that a refreshed list does not jump to its top.
  const [active, setActive] = useState({ query, index: 0 });
  if (active.query !== query) setActive({ query, index: 0 });
  const within = (index: number): number => Math.max(0, Math.min(index, matches.length - 1));
  const activeIndex = within(active.index);
  const activate = (index: number): void => setActive({ query, index });

  // A choice that came while the marked file was still an earlier query's takes the best match of the one typed.
  const [heldQuery, setHeldQuery] = useState<string | null>(null);
  useEffect(() => {
    if (heldQuery === null || (heldQuery === query && files?.isPending)) return;
    setHeldQuery(null);
    const match = heldQuery === query && matches[activeIndex];
    // Picking renders at once, which an effect may not.
    if (match) queueMicrotask(() => pick(match));
  });

  function handleKey(event: KeyboardEvent): boolean {
    if (query === null || event.shiftKey) return false;
    const match = matches[activeIndex];
    const step = STEPS[event.key];
    const page = PAGES[event.key];
    if (event.key === "Escape") close();
    else if (!match) return false;
    else if (step) activate((activeIndex + step + matches.length) % matches.length);
    else if (page) activate(within(activeIndex + page));
    else if (event.key !== "Enter" && event.key !== "Tab") return false;
    else if (!files?.isPending) pick(match);
    else {
      setHeldQuery(query);
      // The composer holds it too, and sends the message if nothing turns out to match.
      if (event.key === "Enter") return false;
    }
    event.preventDefault();
    return true;
  }

  const inputProps =
    matches.length > 0 ? { "aria-controls": listId, "aria-activedescendant": `${listId}-${activeIndex}` } : {};
  return {
    listId,
    listing,
    files,
    isPending,
    matches,
    listedCount: listed.length,
    activeIndex,
    inputProps,
    activate,
    pick,
    handleKey,
  };
}
