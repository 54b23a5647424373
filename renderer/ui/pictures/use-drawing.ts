import { type RefObject, useEffect, useState, useSyncExternalStore } from "react";
import { messageOf } from "../../../shared/errors.ts";
import type { Drawn, PictureRequest } from "./draw.ts";

const DARK = "(prefers-color-scheme: dark)";
/** So that dragging the window's edge draws a chart a few times, and not at every pixel. */
const WIDTH_STEP = 40;

function onSchemeChange(listener: () => void): () => void {
  const query = matchMedia(DARK);
  query.addEventListener("change", listener);
  return () => query.removeEventListener("change", listener);
}

/** The element's width while it is in sight or about to be, and otherwise 0. */
export function useWidthInSight(ref: RefObject<HTMLElement | null>): number {
  const [isNear, setNear] = useState(false);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    if (!ref.current) return;
    const sight = new IntersectionObserver((entries) => setNear(entries.at(-1)?.isIntersecting ?? false), {
      root: ref.current.closest('[role="log"]'),
      rootMargin: "600px 0px",
    });
    const size = new ResizeObserver(([entry]) =>
      setWidth(Math.floor((entry?.contentRect.width ?? 0) / WIDTH_STEP) * WIDTH_STEP),
    );
    for (const observer of [sight, size]) observer.observe(ref.current);
    return () => {
      for (const observer of [sight, size]) observer.disconnect();
    };
  }, [ref]);
  return isNear ? width : 0;
}

interface DrawingState {
  /** The last drawing stays while the next is made, as after a change of theme. */
  drawn: Drawn | null;
  error: string | null;
  retry(): void;
}

/** Draws while `isWanted`. One that failed is not tried again by itself, since it may have taken its whole time. */
export function useDrawing(picture: Omit<PictureRequest, "isDark">, isWanted: boolean): DrawingState {
  const { chatId, kind, source } = picture;
  // Only a chart is made to measure.
  const { width, height } = kind === "vega-lite" ? picture.room : { width: 0, height: 0 };
  const isDark = useSyncExternalStore(
    onSchemeChange,
    () => matchMedia(DARK).matches,
    () => false,
  );
  const [drawn, setDrawn] = useState<Drawn | null>(null);
  const [failure, setFailure] = useState<{ source: string; error: string } | null>(null);
  const error = failure?.source === source ? failure.error : null;

  useEffect(() => {
    if (!isWanted || error !== null) return setDrawn(null);
    const leaving = new AbortController();
    const { signal } = leaving;
    import("./draw.ts")
      .then(({ draw }) => draw({ chatId, kind, source, isDark, room: { width, height } }, signal))
      .then(
        (result) => signal.aborted || setDrawn(result),
        (reason) => signal.aborted || setFailure({ source, error: messageOf(reason) }),
      );
    return () => leaving.abort();
  }, [chatId, kind, source, isDark, width, height, isWanted, error]);

  return { drawn, error, retry: () => setFailure(null) };
}
