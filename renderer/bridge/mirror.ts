import type { HostEvent, Numbered } from "../../shared/events.ts";
import { onEvents } from "./events.ts";

interface MirrorOptions<Snapshot> {
  fetch(): Promise<Numbered<Snapshot>>;
  adopt(snapshot: Snapshot): void;
  apply(events: HostEvent[]): void;
}

export interface Mirror {
  /** Takes a fresh snapshot. Of several that overlap, only the last one asked for counts. */
  load(): Promise<void>;
  stop(): void;
}

/**
 * Keeps a store equal to the core's state. Snapshots and events travel separately, so either can overtake the other:
 * events that arrive during a load are replayed on its snapshot, and those that it already includes are dropped.
 */
export function createMirror<Snapshot>({ fetch, adopt, apply }: MirrorOptions<Snapshot>): Mirror {
  let snapshotSeq = Number.POSITIVE_INFINITY;
  let sinceRequest: Numbered<HostEvent>[] | null = null;

  function applyNewer(events: Numbered<HostEvent>[]): void {
    const newer = events.filter((event) => event.seq > snapshotSeq);
    if (newer.length > 0) apply(newer);
  }

  const unsubscribe = onEvents((events) => {
    for (const event of events) sinceRequest?.push(event);
    applyNewer(events);
  });

  return {
    async load() {
      const missed: Numbered<HostEvent>[] = [];
      sinceRequest = missed;
      let snapshot: Numbered<Snapshot>;
      try {
        snapshot = await fetch();
      } catch (error) {
        if (sinceRequest !== missed) return;
        sinceRequest = null;
        throw error;
      }
      if (sinceRequest !== missed) return;
      sinceRequest = null;
      snapshotSeq = snapshot.seq;
      adopt(snapshot);
      applyNewer(missed);
    },
    stop() {
      sinceRequest = null;
      unsubscribe();
    },
  };
}

export function changedElsewhere(events: HostEvent[]): boolean {
  return events.some((event) => event.type === "changed_elsewhere");
}
