import type { WebContents } from "electron";
import type { HostEvent, Numbered } from "../../shared/events.ts";
import { packNumbers } from "../../shared/ipc-numbers.ts";
import type { Api } from "../core/api/api.ts";
import { EVENTS } from "./channels.ts";

const FRAME_MS = 16;
// Streamed text reads as smooth at this pace, and every batch costs a render, a layout and a paint.
const DELTAS_MS = 50;

/** An event that makes an earlier one with the same key pointless. */
function supersedingKey(event: HostEvent): string | undefined {
  if (event.type === "progress") return `progress:${event.callId}`;
  if (event.type === "library_changed") return `library:${event.server}`;
  return ["questions", "servers", "builtin", "changed_elsewhere"].includes(event.type) ? event.type : undefined;
}

/** Sends the core's events to the window in order, at most one batch a frame. */
export function forwardEvents(events: Api["events"], window: WebContents): void {
  const batch = new Map<string | number, Numbered<HostEvent>>();
  let lastSent = 0;
  let due: { at: number; timer: NodeJS.Timeout } | undefined;

  function flush(): void {
    lastSent = performance.now();
    due = undefined;
    if (!window.isDestroyed()) window.send(EVENTS, packNumbers([...batch.values()]));
    batch.clear();
  }

  events.subscribe((event) => {
    const at = lastSent + (event.type === "delta" ? DELTAS_MS : FRAME_MS);
    if (!due || at < due.at) {
      clearTimeout(due?.timer);
      due = { at, timer: setTimeout(flush, Math.max(0, at - performance.now())) };
    }
    const key = supersedingKey(event) ?? event.seq;
    batch.delete(key);
    batch.set(key, event);
  });
}
