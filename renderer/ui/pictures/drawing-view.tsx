import { type CSSProperties, type ReactNode, useEffect, useRef } from "react";
import type { Drawn } from "./draw.ts";
import type { ShowMessage } from "./drawing.ts";
import { PictureFrame } from "./picture-frame.ts";

/** The frame takes no clicks and no focus, so that keys, scrolling and dropped files work over it as anywhere else. */
export function DrawingView({
  drawn,
  label,
  style,
}: {
  drawn: Drawn;
  label: string;
  style?: CSSProperties;
}): ReactNode {
  const place = useRef<HTMLDivElement>(null);
  const frame = useRef<PictureFrame>(null);
  const send = (message: ShowMessage): void => void frame.current?.send(message);

  useEffect(() => {
    if (!place.current) return;
    const shown = new PictureFrame("show", place.current);
    shown.element.tabIndex = -1;
    frame.current = shown;
    return () => shown.remove();
  }, []);

  useEffect(() => {
    if (!frame.current) return;
    frame.current.element.title = label;
    void frame.current.send(drawn satisfies ShowMessage);
  }, [drawn, label]);

  return (
    <div
      ref={place}
      className="picture-drawing"
      style={style}
      onPointerMove={({ nativeEvent }) => send({ pointer: { x: nativeEvent.offsetX, y: nativeEvent.offsetY } })}
      onPointerLeave={() => send({ pointer: null })}
    />
  );
}
