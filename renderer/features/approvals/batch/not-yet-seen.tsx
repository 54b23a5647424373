import { type ReactNode, useEffect, useState } from "react";
import type { Call } from "../../../../shared/call.ts";
import { formatCount, plural } from "../../../../shared/format.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { SightButton, watchSight } from "../out-of-sight.tsx";
import type { Press } from "./press.ts";

const MOST_NAMES = 3;

/** Cards, rows and the headings of tables. */
function drawnParts(list: HTMLElement): { id: string; top: number; bottom: number }[] {
  const start = list.getBoundingClientRect().top;
  return [...list.querySelectorAll<HTMLElement>("[data-sight]")].map((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return { id: element.dataset.sight ?? "", top: top - start, bottom: bottom - start };
  });
}

/** A part that is taller than the list is seen in two looks, so its two edges count apart. */
function edgesInSight(list: HTMLElement): string[] {
  const isInSight = (y: number): boolean => y >= -1 && y <= list.clientHeight + 1;
  return drawnParts(list).flatMap(({ id, top, bottom }) => [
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

/** The button for all is in reach before all have been read, so this says above it which have not. */
export function NotYetSeen({ list, press }: { list: HTMLElement; press: Press }): ReactNode {
  const seen = useSeenEdges(list);
  const isUnseen = (id: string): boolean => seen !== null && !(seen.has(`${id} top`) && seen.has(`${id} bottom`));
  const covered = [
    ...press.cards.map(({ call }) => ({ call, parts: [call.id], isOdd: false })),
    ...press.tables.flatMap(({ table: { key, rows }, chosen }) => {
      const odd = new Set(rows.flatMap(({ id, oddities }) => (oddities.length > 0 ? id : [])));
      // The arguments that rows share stand only in their table's heading.
      return chosen.map(({ call }) => ({ call, parts: [key, call.id], isOdd: odd.has(call.id) }));
    }),
  ];
  const unseen = covered.filter(({ parts }) => parts.some(isUnseen));
  if (unseen.length === 0) return null;

  function showNext(): void {
    const ids = new Set(unseen.flatMap(({ parts }) => parts.filter(isUnseen)));
    const next = drawnParts(list).find(({ id }) => ids.has(id));
    const page = list.clientHeight * 0.8;
    // Of a long table only the rows nearby are drawn, and the others are reached page by page.
    if (!next && list.scrollTop + list.clientHeight >= list.scrollHeight - 1) list.scrollTo({ top: 0 });
    else if (!next) list.scrollBy({ top: page });
    else if (seen?.has(`${next.id} top`)) list.scrollBy({ top: Math.min(page, next.bottom - list.clientHeight / 5) });
    else list.scrollBy({ top: next.top - list.clientHeight / 5 });
  }

  const isOneTool = covered.every(({ call }) => call.tool === covered[0]?.call.tool);
  const [calls, odd] = [unseen.map(({ call }) => call), unseen.filter(({ isOdd }) => isOdd).length];
  return (
    <div className="row batch-unseen">
      <SightButton onClick={showNext}>Not yet in sight: {describe(calls, isOneTool, odd)}</SightButton>
    </div>
  );
}
