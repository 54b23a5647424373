import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";

const MAX_LINKS = 40;

/** Like `realpath`, but the path, or the target of a link in it, need not exist yet. */
function realPlace(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT" || links > MAX_LINKS || dirname(path) === path) throw error;
  }
  const parent = realPlace(dirname(path), links);
  const place = join(parent, basename(path));
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return place;
  const target = readlinkSync(place);
  return realPlace(isAbsolute(target) ? target : `${parent}${sep}${target}`, links + 1);
}

/** The places that a path may mean. `link/..` has two: some programs drop both parts, and the system follows the link. */
export function locate(written: string): string[] {
  const path = written.replace(/^~(?=$|[\\/])/, homedir);
  // On Windows, merely looking at a network path signs in to its host.
  if (!isAbsolute(path) || (sep === "\\" && /^[\\/]{2}/.test(path))) return [];
  try {
    return [...new Set([realPlace(path), realPlace(resolve(path))])];
  } catch {
    return [];
  }
}
