import { type ReactNode, useEffect, useState } from "react";
import type { Call } from "../../../../shared/call.ts";
import { formatCount, plural } from "../../../../shared/format.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { SightButton, watchSight } from "../out-of-sight.tsx";

const MOST_NAMES = 3;

function drawnCalls(list: HTMLElement): { id: string; top: number; bottom: number }[] {
  const start = list.getBoundingClientRect().top;
  return [...list.querySelectorAll<HTMLElement>("[data-call]")].map((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return { id: element.dataset.call ?? "", top: top - start, bottom: bottom - start };
  });
}

/** A call that is taller than the list is seen in two looks, so its two edges count apart. */
function edgesInSight(list: HTMLElement): string[] {
  const isInSight = (y: number): boolean => y >= -1 && y <= list.clientHeight + 1;
  return drawnCalls(list).flatMap(({ id, top, bottom }) => [
    ...(isInSight(top) ? [`${id} top`] : []),
    ...(isInSight(bottom) ? [`${id} bottom`] : []),
  ]);
}

/** Null until it is measured. What is in sight counts for good only once the person scrolls on from it. */
function useSeenEdges(list: HTMLElement): ReadonlySet<string> | null {
  const [seen, setSeen] = useState<ReadonlySet<string> | null>(null);
  useEffect(() => {
    let [passed, all, top] = [new Set<string>(), new Set<string>(), list.scrollTop];
    return watchSight(list, () => {
      if (list.scrollTop !== top) [passed, top] = [all, list.scrollTop];
      const now = passed.union(new Set(edgesInSight(list)));
      if (now.size !== all.size || !now.isSubsetOf(all)) all = now;
      setSeen(all);
    });
  }, [list]);
  return seen;
}

function describe(unseen: Call[], isOneTool: boolean, odd: number): string {
  const names = [...Map.groupBy(unseen, ({ tool }) => tool)].map(
    ([tool, { length }]) => revealHidden(tool) + (length > 1 ? ` × ${formatCount(length)}` : ""),
  );
  const calls = isOneTool || names.length > MOST_NAMES ? plural(unseen.length, "call") : names.join(", ");
  return odd === 0 ? calls : `${calls}, of which ${odd === 1 ? "1 stands" : `${formatCount(odd)} stand`} out`;
}

interface NotYetSeenProps {
  list: HTMLElement;
  /** What one press would allow. */
  calls: Call[];
  odd: ReadonlySet<string>;
}

/** The button for all is in reach before all have been read, so this says above it which have not. */
export function NotYetSeen({ list, calls, odd }: NotYetSeenProps): ReactNode {
  const seen = useSeenEdges(list);
  const unseen = calls.filter(({ id }) => seen && !(seen.has(`${id} top`) && seen.has(`${id} bottom`)));
  if (unseen.length === 0) return null;

  function showNext(): void {
    const ids = new Set(unseen.map(({ id }) => id));
    const next = drawnCalls(list).find(({ id }) => ids.has(id));
    const page = list.clientHeight * 0.8;
    // Of a long table only the rows nearby are drawn, and the others are reached page by page.
    if (!next && list.scrollTop + list.clientHeight >= list.scrollHeight - 1) list.scrollTo({ top: 0 });
    else if (!next) list.scrollBy({ top: page });
    else if (seen?.has(`${next.id} top`)) list.scrollBy({ top: Math.min(page, next.bottom - list.clientHeight / 5) });
    else list.scrollBy({ top: next.top - list.clientHeight / 5 });
  }

  const isOneTool = calls.every(({ tool }) => tool === calls[0]?.tool);
  return (
    <div className="row batch-unseen">
      <SightButton onClick={showNext}>
        Not yet in sight: {describe(unseen, isOneTool, unseen.filter(({ id }) => odd.has(id)).length)}
      </SightButton>
    </div>
  );
}
