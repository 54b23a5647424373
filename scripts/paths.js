import { homedir } from "node:os";
import { join } from "node:path";

export const root = join(import.meta.dirname, "..");
export const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "foyer");

/** @param {string[]} segments */
export function fromRoot(...segments) {
  return join(root, ...segments);
}
