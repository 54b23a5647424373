import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fromRoot } from "../../scripts/paths.js";

export const PROBER = fromRoot("e2e/fixtures/prober.ts");

/** Fills a stand-in for a user's home folder. Each file holds its own name. */
export function furnish(user: string, files: string[]): void {
  for (const file of files) {
    mkdirSync(dirname(join(user, file)), { recursive: true });
    writeFileSync(join(user, file), file);
  }
}

/** The live processes whose environment or arguments mention a sandbox's scratch folder, and that folder. */
export function remainsOf(scratch: string): string[] {
  const mentions = (pid: string): boolean => {
    try {
      return ["environ", "cmdline"].some((file) => readFileSync(`/proc/${pid}/${file}`, "latin1").includes(scratch));
    } catch {
      return false;
    }
  };
  const processes = readdirSync("/proc").filter((name) => /^\d+$/.test(name) && mentions(name));
  return [...processes, ...(existsSync(scratch) ? [scratch] : [])];
}
