import type { KeyboardEvent } from "react";

/** The key belongs to an input method. Some send their confirming Enter after composing ends, marked only by 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.nativeEvent.isComposing || event.nativeEvent.keyCode === 229;
}
