import { useEffect, useState } from "react";
import type { HostEvent } from "../../shared/events.ts";
import { onEvents } from "./events.ts";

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
