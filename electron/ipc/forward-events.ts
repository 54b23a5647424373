import type { WebContents } from "electron";
import type { HostEvent, Numbered } from "../../shared/events.ts";
import type { Events } from "../core/events.ts";
import { EVENTS } from "./channels.ts";

const FRAME_MS = 16;

/** An event that makes an earlier one with the same key pointless. */
function supersedingKey(event: HostEvent): string | undefined {
  if (event.type === "progress") return `progress:${event.callId}`;
  if (event.type === "library_changed") return `library:${event.server}`;
  return ["questions", "servers", "builtin", "changed_elsewhere"].includes(event.type) ? event.type : undefined;
}

/** Sends the core's events to the window in order, at most one batch a frame. */
export function forwardEvents(events: Events, window: WebContents): void {
  const batch = new Map<string | number, Numbered<HostEvent>>();
  let lastSent = 0;

  function flush(): void {
    lastSent = performance.now();
    if (!window.isDestroyed()) window.send(EVENTS, [...batch.values()]);
    batch.clear();
  }

  events.subscribe((event) => {
    if (batch.size === 0) setTimeout(flush, Math.max(0, lastSent + FRAME_MS - performance.now()));
    const key = supersedingKey(event) ?? event.seq;
    batch.delete(key);
    batch.set(key, event);
  });
}
