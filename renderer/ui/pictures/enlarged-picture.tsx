import { type ReactNode, useRef } from "react";
import { InlineError } from "../callout.tsx";
import { Modal } from "../modal.tsx";
import { Loading } from "../states.tsx";
import type { PictureRequest } from "./draw.ts";
import { DrawingView } from "./drawing-view.tsx";
import { useDrawing, useWidthInSight } from "./use-drawing.ts";

/** Chromium cannot paint a frame of any size. */
const LONGEST_SIDE = 8_000;
/** Shrinking a little is better than scrolling a little. */
const SMALLEST_SCALE = 0.85;

interface EnlargedProps extends Pick<PictureRequest, "chatId" | "kind" | "source"> {
  label: string;
  note: string | undefined;
  onClose(): void;
}

function Body({ label, ...picture }: Omit<EnlargedProps, "note" | "onClose">): ReactNode {
  const ref = useRef<HTMLElement>(null);
  const width = useWidthInSight(ref);
  const { drawn, error } = useDrawing(
    { ...picture, room: { width, height: Math.round(innerHeight * 0.62) } },
    width > 0,
  );
  const { width: wide = 0, height: high = 0, background } = drawn?.drawing ?? {};
  const scale = Math.min(SMALLEST_SCALE, LONGEST_SIDE / Math.max(wide, high));
  return (
    <section
      ref={ref}
      className="picture-enlarged"
      aria-label={label}
      style={{ background }}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable from the keyboard
      tabIndex={0}
      data-autofocus
    >
      {drawn && <DrawingView drawn={drawn} label={label} style={{ minWidth: wide * scale, minHeight: high * scale }} />}
      {!drawn && (error ? <InlineError error={error} /> : <Loading label="Drawing…" />)}
    </section>
  );
}

/** Fills most of the window, and scrolls where the picture is larger still. */
export function EnlargedPicture({ note, onClose, ...picture }: EnlargedProps): ReactNode {
  return (
    <Modal title={picture.label} subtitle={note} onClose={onClose}>
      <Body {...picture} />
    </Modal>
  );
}
