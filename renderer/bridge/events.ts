import { useEffect, useState } from "react";
import type { HostEvent, Numbered } from "../../shared/events.ts";
import { unpackNumbers } from "../../shared/ipc-numbers.ts";

/** Hears each batch of the core's events, until the returned function is called. */
export function onEvents(listener: (events: Numbered<HostEvent>[]) => void): () => void {
  return window.foyer.onEvents((events) => listener(unpackNumbers(events)));
}

/** Rises whenever the core tells of one of these, as a reason to load again. `types` must keep its identity. */
export function useEventCount(types: readonly HostEvent["type"][]): number {
  const [count, setCount] = useState(0);
  useEffect(
    () =>
      onEvents((events) => {
        if (events.some(({ type }) => types.includes(type))) setCount((it) => it + 1);
      }),
    [types],
  );
  return count;
}
