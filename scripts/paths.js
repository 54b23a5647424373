import { join } from "node:path";

export const root = join(import.meta.dirname, "..");

/** @param {string[]} segments */
export function fromRoot(...segments) {
  return join(root, ...segments);
}
