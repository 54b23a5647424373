import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { webContents } from "electron";

const QUIET_MS = 1_000;
const MOST_BUSY_MS = 30;

/** Whether a second passes with next to nothing to do, and with no key or pointer, which cost this process little. */
async function staysQuiet(): Promise<boolean> {
  const before = process.cpuUsage();
  const pages = webContents.getAllWebContents();
  let inputs = 0;
  const count = (): number => inputs++;
  for (const page of pages) page.on("input-event", count);
  await sleep(QUIET_MS);
  for (const page of pages) page.off("input-event", count);
  const { user, system } = process.cpuUsage(before);
  return inputs === 0 && (user + system) / 1_000 <= MOST_BUSY_MS;
}

export async function untilQuiet(): Promise<void> {
  while (!(await staysQuiet()));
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
