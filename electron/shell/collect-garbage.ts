import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const QUIET_MS = 1_000;
const MOST_BUSY_MS = 30;

/** Resolves once this process has had next to nothing to do for a second. */
export async function untilQuiet(): Promise<void> {
  for (;;) {
    const before = process.cpuUsage();
    await sleep(QUIET_MS);
    const { user, system } = process.cpuUsage(before);
    if ((user + system) / 1_000 <= MOST_BUSY_MS) return;
  }
}

/**
 * Returns the heap's spare pages to the system. V8 never does so by itself in a main process that has gone idle. It holds
 * up every key and click for a tenth of a second.
 */
export function collectGarbage(): void {
  setFlagsFromString("--expose-gc");
  const collect: NodeJS.GCFunction = runInNewContext("gc");
  setFlagsFromString("--no-expose-gc");
  collect({ type: "major", flavor: "last-resort" });
}
