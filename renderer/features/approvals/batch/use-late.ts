import { useCallback, useEffect, useMemo, useState } from "react";
import { useFileChanges } from "../use-file-write.ts";
import type { Reviewed } from "../use-reviews.ts";

/** What was shown, by call id. */
type Seen = ReadonlyMap<string, string>;

/**
 * The calls that joined or changed, or whose file did, after the person could first press a button for several. Once nothing is left of
 * what they saw then, the dialog is a new one.
 */
export function useLate(cards: Reviewed[], isSettled: boolean): [ReadonlySet<string>, (ids: string[]) => void] {
  const [seen, setSeen] = useState<Seen>(new Map());
  const fileChanges = useFileChanges();
  const entries = useMemo(
    () => cards.map(({ call: { id }, review }) => [id, `${review?.shown.call} ${fileChanges[id]}`] as const),
    [cards, fileChanges],
  );
  const { late, isNew } = useMemo(() => {
    const unseen = entries.filter(([id, shown]) => !seen.has(id) || seen.get(id) !== shown);
    const isNew = unseen.length > 0 && (seen.size < 2 || unseen.length === entries.length);
    return { late: new Set(isNew ? [] : unseen.map(([id]) => id)), isNew };
  }, [entries, seen]);

  useEffect(() => {
    if (isNew && isSettled) setSeen(new Map(entries));
  }, [entries, isNew, isSettled]);

  const markSeen = useCallback(
    (ids: string[]) => {
      const named = new Set(ids.filter((id) => late.has(id)));
      if (named.size === 0) return;
      setSeen((before) => new Map([...before, ...entries.filter(([id]) => named.has(id))]));
    },
    [entries, late],
  );
  return [late, markSeen];
}
