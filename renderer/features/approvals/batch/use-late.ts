import { useCallback, useEffect, useMemo, useState } from "react";
import type { Reviewed } from "../use-reviews.ts";

/** What was shown, by call id. */
type Seen = ReadonlyMap<string, string | undefined>;

function entryOf({ call, review }: Reviewed): [string, string | undefined] {
  return [call.id, review?.shown.call];
}

/**
 * The calls that joined or changed after the person could first press a button for several. Once nothing is left of
 * what they saw then, the dialog is a new one.
 */
export function useLate(cards: Reviewed[], isSettled: boolean): [ReadonlySet<string>, (ids: string[]) => void] {
  const [seen, setSeen] = useState<Seen>(new Map());
  const { late, isNew } = useMemo(() => {
    const unseen = cards.map(entryOf).filter(([id, shown]) => !seen.has(id) || seen.get(id) !== shown);
    const isNew = unseen.length > 0 && (seen.size < 2 || unseen.length === cards.length);
    return { late: new Set(isNew ? [] : unseen.map(([id]) => id)), isNew };
  }, [cards, seen]);

  useEffect(() => {
    if (isNew && isSettled) setSeen(new Map(cards.map(entryOf)));
  }, [cards, isNew, isSettled]);

  const markSeen = useCallback(
    (ids: string[]) => {
      const named = new Set(ids.filter((id) => late.has(id)));
      if (named.size === 0) return;
      setSeen((before) => new Map([...before, ...cards.map(entryOf).filter(([id]) => named.has(id))]));
    },
    [cards, late],
  );
  return [late, markSeen];
}
