import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { isBusy } from "./database.ts";

/**
 * Takes the operating system's lock on a file and returns its release, or null when someone holds it.
 * The lock ends with its process, however that dies. Node has no call for this, but SQLite does it portably.
 */
export function tryLock(path: string): (() => void) | null {
  const holder = new DatabaseSync(path);
  try {
    holder.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return () => holder.close();
  } catch (error) {
    holder.close();
    if (isBusy(error)) return null;
    throw error;
  }
}

/** Runs `work` while no one else, in any process, holds the file's lock. */
export async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  for (;;) {
    const release = tryLock(path);
    if (release) return work().finally(release);
    await sleep(25);
  }
}
