import { randomBytes } from "node:crypto";
import { lstatSync, mkdirSync, realpathSync } from "node:fs";
import { rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";

/**
 * A user's scratch folders share a parent, so that closing it hides from each server those of all the others.
 * Not under TMPDIR: sockets go here, whose paths must be short and free of spaces.
 */
export function newScratchPath(): string {
  return join(realpathSync("/tmp"), `foyer-sandboxes-${process.getuid?.()}`, randomBytes(6).toString("hex"));
}

export function temporaryFolderIn(scratch: string): string {
  return join(scratch, "tmp");
}

export function makeScratch(scratch: string): void {
  mkdirSync(temporaryFolderIn(scratch), { recursive: true, mode: 0o700 });
  const parent = lstatSync(dirname(scratch));
  if (!parent.isDirectory() || parent.uid !== process.getuid?.() || parent.mode & 0o077)
    throw new Error(`${dirname(scratch)} is not a private folder of yours. Remove it.`);
}

export async function removeScratch(scratch: string): Promise<void> {
  await rm(scratch, { recursive: true, force: true }).catch(() => {});
  // Refused while another server's is in it.
  await rmdir(dirname(scratch)).catch(() => {});
}
