import { hash } from "node:crypto";

export const isFullRun = process.env.FOYER_FAULTS === "full";
export const SEED = process.env.FOYER_SEED ?? "1";

/** Whole numbers below a limit, the same ones for the same seed and purpose. */
export function dice(purpose: string): (limit: number) => number {
  let rolls = 0;
  return (limit) => hash("sha256", `${SEED}:${purpose}:${rolls++}`, "buffer").readUInt32BE() % limit;
}
