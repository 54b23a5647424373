import { DatabaseSync } from "node:sqlite";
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
