import type { Remote } from "comlink";
import { type ReactNode, type RefObject, useCallback, useLayoutEffect, useRef, useState } from "react";
import { useLoaded } from "../../bridge/use-loaded.ts";
import { InlineError } from "../callout.tsx";
import { reportFailure } from "../toasts.tsx";
import type { Layout, Reader } from "./reader.ts";
import { Rows } from "./rows.tsx";

/** As in viewer.css. */
const ROW_PX = 20;
/** Chromium lays out nothing taller than 33 million device pixels, so past this a scrolled pixel stands for several. */
const TALLEST_PX = 8_000_000;
/** Rows are fetched this many at a time, with as many again on each side. */
const BATCH = 15;
/** The line numbers and the scrollbar. */
const MARGIN_CHARACTERS = 13;
const NARROWEST = 20;

/** An element's height in pixels, and how many of its characters fit a row. */
export function useViewport(): [RefObject<HTMLDivElement | null>, { width: number; height: number }] {
  const ref = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const frame = ref.current as HTMLDivElement;
    const pen = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
    const { fontSize, fontFamily } = getComputedStyle(frame);
    pen.font = `${fontSize} ${fontFamily}`;
    const observer = new ResizeObserver(() => {
      const characters = Math.floor(frame.clientWidth / pen.measureText("0").width);
      setSize({ width: Math.max(NARROWEST, characters - MARGIN_CHARACTERS), height: frame.clientHeight });
    });
    observer.observe(frame);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}

interface ScrollerProps {
  reader: Remote<Reader>;
  layout: Layout;
  height: number;
  onSort(column: number): void;
}

/** Draws only the rows in sight. A list virtualiser would keep a record for each of millions, and stop at that height. */
export function Scroller({ reader, layout, height, onSort }: ScrollerProps): ReactNode {
  const box = useRef<HTMLElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [across, setAcross] = useState(0);
  const [toggled, setToggled] = useState<{ layout: Layout; count: number } | null>(null);
  const { count } = toggled?.layout === layout ? toggled : layout;
  // A table's heading takes one row, and one more leaves room for a scrollbar.
  const fullPx = (count + 2) * ROW_PX;
  const scale = fullPx > TALLEST_PX ? (fullPx - height) / (TALLEST_PX - height) : 1;
  const start = Math.max(0, (Math.floor((scrollTop * scale) / ROW_PX / BATCH) - 1) * BATCH);
  const end = Math.min(count, start + Math.ceil(height / ROW_PX) + 3 * BATCH);
  const slab = useLoaded(
    useCallback(
      async () => ({ layout, count, start, rows: await reader.rows(start, end) }),
      [reader, layout, count, start, end],
    ),
  );

  const soughtFor = useRef<Layout | null>(null);
  useLayoutEffect(() => {
    if (!box.current || soughtFor.current === layout) return;
    const isRearranged = soughtFor.current?.arrangement !== layout.arrangement;
    const row = layout.matches?.row ?? layout.citedRow ?? (isRearranged ? 0 : undefined);
    soughtFor.current = layout;
    if (row === undefined) return;
    box.current.scrollTop = (row * ROW_PX - height / 2) / scale;
    setScrollTop(box.current.scrollTop);
  });

  // A table's match may also be off to the side.
  const shownFor = useRef<Layout | null>(null);
  useLayoutEffect(() => {
    const mark = box.current?.querySelector('[data-mark="current"]');
    if (!mark || slab.status !== "ready" || slab.value.layout === shownFor.current) return;
    shownFor.current = slab.value.layout;
    mark.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [slab]);

  function toggle(node: number): void {
    reader.toggle(node).then((count) => setToggled({ layout, count }), reportFailure);
  }

  if (slab.status === "failed") return <InlineError error={slab.error} />;
  return (
    <section
      ref={box}
      className="viewer-scroller"
      aria-label="Content"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable from the keyboard
      tabIndex={0}
      onScroll={({ currentTarget }) => {
        setScrollTop(currentTarget.scrollTop);
        setAcross(currentTarget.scrollLeft / currentTarget.scrollWidth);
      }}
    >
      <div className="viewer-track" style={{ height: Math.min(fullPx, TALLEST_PX) }}>
        {slab.status === "ready" && (
          <Rows
            {...slab.value}
            top={slab.value.start * ROW_PX - scrollTop * (scale - 1)}
            across={across}
            onToggle={toggle}
            onSort={onSort}
          />
        )}
      </div>
    </section>
  );
}
