import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { nameOf } from "../../../../shared/batch/layout.ts";
import { serverOf } from "../../../../shared/call.ts";
import { plural } from "../../../../shared/format.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { VisibleText } from "../../../ui/visible-text.tsx";
import { leaveOut, useCallDrafts } from "../drafts.ts";
import { pick, usePicks } from "../picks.ts";
import { BatchHeading } from "./batch-heading.tsx";
import { type RowActions, RowCells } from "./batch-row.tsx";
import { stateOf, type Table } from "./tables.ts";

const ROW_HEIGHT = 29;
/** Up to here every row is in the page, where a screen reader can go through them all. */
const DRAWN_WHOLE = 100;
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

interface TableProps {
  table: Table;
  /** It holds the dialog's other tables and cards too. */
  scroller: HTMLElement;
  late: ReadonlySet<string>;
  onSeen(ids: string[]): void;
}

/** How far below the start of the scroller the rows begin. Whatever is above them can grow. */
function useOffset(scroller: HTMLElement, body: HTMLElement | null): number {
  const [offset, setOffset] = useState(0);
  useLayoutEffect(() => {
    if (!body) return;
    const sizes = new ResizeObserver(() =>
      setOffset(
        Math.round(body.getBoundingClientRect().top - scroller.getBoundingClientRect().top + scroller.scrollTop),
      ),
    );
    const observeParts = (): void => {
      sizes.disconnect();
      for (const part of scroller.children) sizes.observe(part);
    };
    const parts = new MutationObserver(observeParts);
    parts.observe(scroller, { childList: true });
    observeParts();
    return () => {
      sizes.disconnect();
      parts.disconnect();
    };
  }, [scroller, body]);
  return offset;
}

export function BatchTable({ table, scroller, late, onSeen }: TableProps): ReactNode {
  const { lead, layout, rows } = table;
  const drafts = useCallDrafts();
  const picks = usePicks();
  const [body, setBody] = useState<HTMLElement | null>(null);
  const [opened, setOpened] = useState(() => new Set(rows.flatMap(({ id }) => (drafts[id]?.edit ? id : []))));
  const [active, setActive] = useState<{ id?: string; place: number; focus?: string }>({ place: 0 });
  const states = rows.map((row) => stateOf(row, drafts, late));
  const isTicked = (place: number): boolean => states[place] === "chosen" || states[place] === "unfinished";
  // What is picked on a row's card counts, so it stays in sight.
  const isOpen = (id: string): boolean => opened.has(id) || id in picks;
  const placeOf = (id: string | undefined): number => rows.findIndex((row) => row.id === id);
  const isActiveGone = placeOf(active.id) < 0;
  const activePlace = isActiveGone ? Math.min(active.place, rows.length - 1) : placeOf(active.id);

  const scrollMargin = useOffset(scroller, body);
  const order = useMemo(() => rows.map(({ id }) => id).join(), [rows]);
  const getItemKey = useMemo(() => Array.prototype.at.bind(order.split(",")), [order]);
  const kept = rows.flatMap(({ id }, place) => (place === activePlace || isOpen(id) ? place : [])).join();
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller,
    initialOffset: () => scroller.scrollTop,
    estimateSize: () => ROW_HEIGHT,
    getItemKey,
    scrollMargin,
    overscan: rows.length <= DRAWN_WHOLE ? DRAWN_WHOLE : 8,
    // The focus and an edit must not be scrolled away.
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) =>
        [...new Set([...defaultRangeExtractor(range), ...kept.split(",").map(Number)])].sort((a, b) => a - b),
      [kept],
    ),
  });

  function tick(from: number, to: number, isChosen: boolean): void {
    const ids = rows.slice(from, to + 1).map(({ id }) => id);
    onSeen(ids);
    leaveOut(ids, !isChosen);
  }

  const lastTicked = useRef<string>(undefined);
  function toggle(id: string, isRange: boolean): void {
    const [place, last] = [placeOf(id), placeOf(lastTicked.current)];
    const other = isRange && last >= 0 ? last : place;
    lastTicked.current = id;
    tick(Math.min(place, other), Math.max(place, other), !isTicked(place));
  }
  const latestToggle = useRef(toggle);
  useLayoutEffect(() => {
    latestToggle.current = toggle;
  });
  const justOpened = useRef<string>(undefined);
  const [actions] = useState<RowActions>({
    toggle: (id, isRange) => latestToggle.current(id, isRange),
    setOpen(id, isOpen) {
      if (isOpen) justOpened.current = id;
      else pick(id, null);
      setOpened((ids) => (isOpen ? ids.union(new Set([id])) : ids.difference(new Set([id]))));
    },
  });

  const controlAt = (place: number, control: string): HTMLElement | null | undefined =>
    body?.querySelector(`[data-index="${place}"] [data-control="${control}"]`);
  const moveTo = (place: number, focus: string): void => setActive({ id: rows[place]?.id, place, focus });
  useLayoutEffect(() => {
    const control = active.focus ? controlAt(activePlace, active.focus) : null;
    control?.focus({ preventScroll: true });
    control?.scrollIntoView({ block: "nearest" });
  }, [active]);
  useLayoutEffect(() => {
    controlAt(placeOf(justOpened.current), "tick")?.closest("tr")?.scrollIntoView({ block: "nearest" });
    justOpened.current = undefined;
  }, [opened]);
  // An edit can turn what all rows shared into a part of each, which pushes its own field away once they are measured.
  useEffect(() => {
    const field = body?.querySelector(".approval-edit :focus");
    if (field) requestAnimationFrame(() => requestAnimationFrame(() => field.scrollIntoView({ block: "nearest" })));
  }, [layout]);
  // A decided row takes the focus with it. The next one gets it, where Enter decides nothing, and nothing scrolls.
  useLayoutEffect(() => {
    if (active.id && isActiveGone && document.activeElement === document.body)
      controlAt(activePlace, "tick")?.focus({ preventScroll: true });
  });

  function onKeyDown(event: KeyboardEvent, id: string, place: number): void {
    const { control } = (event.target as HTMLElement).dataset;
    if (!control || event.altKey || event.ctrlKey || event.metaKey) return;
    const step = STEPS[event.key];
    if (step) {
      const to = Math.max(0, Math.min(rows.length - 1, place + step));
      if (event.shiftKey) tick(Math.min(place, to), Math.max(place, to), isTicked(place));
      moveTo(to, control);
    } else if (event.key === "ArrowRight" || event.key === "ArrowLeft") actions.setOpen(id, event.key === "ArrowRight");
    else if (event.key === "Enter") {
      if (!event.repeat) actions.setOpen(id, !isOpen(id));
    } else return;
    event.preventDefault();
  }

  function onClick(event: MouseEvent, id: string): void {
    const isOnControl = (event.target as HTMLElement).closest("button, .batch-tick, .batch-card");
    if (!isOnControl && getSelection()?.isCollapsed !== false) actions.setOpen(id, !isOpen(id));
  }

  const flagged = rows.flatMap(({ oddities }, place) =>
    oddities.length > 0 || states[place] === "late" || states[place] === "unfinished" ? place : [],
  );
  const nextFlagged = flagged.find((place) => !active.id || place > activePlace) ?? flagged[0] ?? 0;
  const ticked = rows.filter((_, place) => isTicked(place)).length;
  const widths = layout.columns.map(({ width }) => `minmax(0, ${Math.min(width, 60) + 4}fr)`);
  const numberWidth = `calc(48px + ${String(layout.below.length).length}ch)`;
  const name = revealHidden(`${plural(rows.length, "call")} to ${serverOf(lead.call)} ${lead.call.tool}`);
  return (
    <fieldset className="batch" aria-label={name} tabIndex={-1}>
      <BatchHeading table={table} flagged={flagged.length} onNextFlagged={() => moveTo(nextFlagged, "tick")} />
      <table
        aria-label={name}
        aria-rowcount={rows.length + 1}
        style={{ gridTemplateColumns: `${numberWidth} ${widths.join(" ") || "minmax(0, 1fr)"} 34px` }}
      >
        <thead>
          <tr aria-rowindex={1}>
            <th className="batch-tick" scope="col">
              <label>
                <input
                  type="checkbox"
                  ref={(box) => void (box && Object.assign(box, { indeterminate: ticked > 0 && ticked < rows.length }))}
                  checked={ticked === rows.length}
                  onChange={() => tick(0, rows.length - 1, ticked < rows.length)}
                />
                <span className="visually-hidden">All rows</span>
              </label>
            </th>
            {layout.columns.map(({ path }) => (
              <th key={nameOf(path)} scope="col">
                <VisibleText text={nameOf(path)} />
              </th>
            ))}
            {layout.columns.length === 0 && <th scope="col">Arguments</th>}
            <th scope="col">
              <span className="visually-hidden">Open</span>
            </th>
          </tr>
        </thead>
        <tbody ref={setBody} style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index: place, start }) => {
            const [row, state] = [rows[place], states[place]];
            if (!row || !state) return null;
            const { id, index, review, oddities } = row;
            return (
              <tr
                key={id}
                ref={virtualizer.measureElement}
                aria-rowindex={place + 2}
                data-index={place}
                data-sight={id}
                data-state={state}
                data-odd={oddities.length > 0 || undefined}
                data-open={isOpen(id) || undefined}
                style={{ top: start - scrollMargin }}
                onFocus={() => active.id !== id && setActive({ id, place })}
                onKeyDown={(event) => onKeyDown(event, id, place)}
                onClick={(event) => onClick(event, id)}
              >
                <RowCells
                  {...{ review, index, layout, oddities, state, actions }}
                  draft={drafts[id]}
                  isOpen={isOpen(id)}
                  isActive={place === activePlace}
                />
              </tr>
            );
          })}
        </tbody>
      </table>
    </fieldset>
  );
}
