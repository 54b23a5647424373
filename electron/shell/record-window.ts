import type { WebContents } from "electron";
import type { LogFile } from "../core/api/api.ts";
import { describeBuild, describeUncaught, recordUncaught } from "../core/api/api.ts";

/** Logs the start, once the page is up so that launch never waits for the disk, and what goes wrong in the window. */
export function recordWindow(log: LogFile, page: WebContents, loaded: Promise<unknown>): void {
  void loaded.then(() => log.write(`Window started. ${describeBuild()}`));
  page.on("render-process-gone", (_event, { reason }) => log.write(`The window's process ended: ${reason}`));
  page.on("console-message", ({ message, frame, sourceId, lineNumber }) => {
    // A view's errors are its server's words.
    if (frame !== page.mainFrame || !message.startsWith("Uncaught")) return;
    log.write(`In the window: ${describeUncaught(message)} at ${sourceId}:${lineNumber}`);
  });
  recordUncaught(log);
  // Electron only warns of these, so the monitor of uncaught errors never hears of them.
  process.on("unhandledRejection", (error) => {
    console.error(error);
    log.write(`Unhandled rejection: ${describeUncaught(error)}`);
  });
}
