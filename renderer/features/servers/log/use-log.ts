import { useEffect, useState } from "react";
import { messageOf } from "../../../../shared/errors.ts";
import type { LogEntry } from "../../../../shared/server.ts";
import { request } from "../../../bridge/request.ts";

export const MOST_ENTRIES = 1_000;
const POLL_MS = 400;

interface Log {
  /** Oldest first; null until the first answer. */
  entries: LogEntry[] | null;
  error: string | null;
}

/** Asks only while a log is on screen, so that a chatty server costs the window nothing otherwise. */
export function useLog(server: string): Log {
  const [entries, setEntries] = useState<LogEntry[] | null>(null);
  const [error, setError] = useState<string | null>(null);
  useEffect(() => {
    let isOpen = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let kept: LogEntry[] = [];
    async function poll(): Promise<void> {
      try {
        const added = await request("servers.log", { server, after: kept.at(-1)?.id ?? 0 });
        if (!isOpen) return;
        if (added.length > 0) kept = [...kept, ...added].slice(-MOST_ENTRIES);
        setEntries(kept);
        setError(null);
      } catch (failure) {
        setError(messageOf(failure));
      }
      if (isOpen) timer = setTimeout(poll, POLL_MS);
    }
    poll();
    return () => {
      isOpen = false;
      clearTimeout(timer);
    };
  }, [server]);
  return { entries, error };
}
