import { realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { messageOf } from "../../../../shared/errors.ts";
import { refuseLocked } from "../../base/own-files.ts";
import { isWithin } from "../../policy/folders.ts";

/** A project's folder as a full path. */
export function folderPath(written: string): string {
  return resolve(written.replace(/^(~|\$\{userHome\})/, homedir));
}

export function isMissing(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "");
}

/** Where the folder really is. Rejects with a sentence for the person. */
export async function realFolder(written: string): Promise<string> {
  const path = folderPath(written);
  try {
    if ((await stat(path)).isDirectory()) return await realpath(path);
  } catch (error) {
    const cause = isMissing(error) ? "does not exist" : `cannot be read: ${messageOf(error)}`;
    throw new Error(`The project's folder, ${path}, ${cause}.`);
  }
  throw new Error(`The project's folder, ${path}, is a file.`);
}

/**
 * The full path and the size of an ordinary file in a real folder, by a way that stays inside. Undefined when there is
 * no such file. Rejects with the cause as a clause.
 */
export async function findInside(folder: string, path: string): Promise<{ place: string; size: number } | undefined> {
  const outside = new Error("it leads out of the project's folder");
  // Before the disk is asked: on Windows, merely looking at a network path signs in to its host.
  if (!isWithin(resolve(folder, path), folder)) throw outside;
  try {
    const place = await realpath(resolve(folder, path));
    if (!isWithin(place, folder)) throw outside;
    const stats = await stat(place);
    if (!stats.isFile()) throw new Error("it is not a file");
    refuseLocked(place);
    return { place, size: stats.size };
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}
