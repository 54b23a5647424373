import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "@playwright/test";
import { electronRuntime } from "../../scripts/electron-runtime.js";
import { memoryOfTree } from "./process-use.ts";

export interface Launched {
  pid: number;
  page: Page;
  /** From starting the process until the composer is focused and painted. */
  launchMs: number;
  /** Until the sidebar and the heading have been drawn too, which an app without that mark does in its first frame. */
  drawnMs: number;
  idleMiB: number;
  quit(): Promise<void>;
}

/** Starts an Electron app and leaves it alone for `idleMs`, so that no debugger is attached while it is measured. */
export async function launch(app: string, env: Record<string, string>, idleMs: number): Promise<Launched> {
  const { executable, flags } = electronRuntime();
  const startedAt = Date.now();
  const child = spawn(executable, [...flags, "--remote-debugging-port=0", app], {
    env: { ...process.env, ...env, ELECTRON_RUN_AS_NODE: undefined },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit");
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  const quit = async (): Promise<void> => {
    child.kill();
    await exited;
  };
  try {
    await sleep(idleMs);
    const { pid = 0 } = child;
    const address = /ws:\/\/\S+/.exec(stderr)?.[0];
    if (!address) throw new Error(`${app} did not start:\n${stderr}`);
    const idleMiB = memoryOfTree(pid);
    const [page] = (await chromium.connectOverCDP(address)).contexts().flatMap((context) => context.pages());
    if (!page) throw new Error(`${app} opened no window.`);
    const [paintedAt = Number.NaN, readyAt = Number.NaN, drawnAt] = await page.evaluate<(number | undefined)[]>(
      `["first-contentful-paint", "composer-ready", "window-drawn"].map((name) =>
        performance.getEntriesByName(name).map(({ startTime }) => performance.timeOrigin + startTime)[0])`,
    );
    const launchMs = Math.max(paintedAt, readyAt) - startedAt;
    return { pid, page, launchMs, drawnMs: Math.max(launchMs, (drawnAt ?? 0) - startedAt), idleMiB, quit };
  } catch (error) {
    await quit();
    throw error;
  }
}
