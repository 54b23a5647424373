import { messageOf } from "../../../shared/errors.ts";

const NO_ROOM = "The disk is full or failing. Free some space and try again; what was saved before is safe";
const NO_ACCESS = "Foyer may not write there. Make the folder and its files writable, or set FOYER_HOME to another";
const DAMAGED = "The file is damaged. Put a backup in its place, or move it away to start with no chats";

/** By SQLite's primary result code. */
const ADVICE: Record<number, string> = {
  8: NO_ACCESS,
  10: NO_ROOM,
  11: DAMAGED,
  13: NO_ROOM,
  14: NO_ACCESS,
  26: DAMAGED,
};

export function resultCode(error: unknown): number {
  return ((error as { errcode?: number }).errcode ?? 0) % 256;
}

/** SQLite's words and what to do about them, if the fault lies with the disk or the file. */
export function storageFault(error: unknown): string | undefined {
  const advice = ADVICE[resultCode(error)];
  return advice && `${messageOf(error)}. ${advice}`;
}
