import type { HostEvent, Numbered } from "../../shared/events.ts";
import { unpackNumbers } from "../../shared/ipc-numbers.ts";

/** Hears each batch of the core's events, until the returned function is called. */
export function onEvents(listener: (events: Numbered<HostEvent>[]) => void): () => void {
  return window.foyer.onEvents((events) => listener(unpackNumbers(events)));
}
