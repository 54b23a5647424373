// Times exporting, importing and erasing a chat with nine results of 60 MB, in the core.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { chatJson, exportChat } from "../../electron/core/chats/export/export.ts";
import { importChat } from "../../electron/core/chats/export/import-chat.ts";
import { toMarkdown } from "../../electron/core/chats/export/markdown.ts";
import { savePieces } from "../../electron/core/chats/export/pieces.ts";
import { fromRoot } from "../../scripts/paths.js";
import { createHost } from "../support/core.ts";
import { logOf, storeChat } from "../support/stored-chat.ts";
import { cpuMs, report } from "./report.ts";

/** In the main thread's CPU time, so that waiting for the disk or a core does not count. */
async function measure(name: string, work: () => Promise<unknown>): Promise<void> {
  const start = cpuMs();
  let [last, longest] = [start, 0];
  const tick = (): void => {
    longest = Math.max(longest, cpuMs() - last);
    last = cpuMs();
  };
  const timer = setInterval(tick, 1);
  await work();
  clearInterval(timer);
  tick();
  report(name, `${((last - start) / 1_000).toFixed(1)} s, longest pause ${longest.toFixed(0)} ms`);
}

const home = mkdtempSync(join(tmpdir(), "foyer-bench-"));
writeFileSync(join(home, "foyer.db"), gunzipSync(readFileSync(fromRoot("e2e/faults/version-1.db.gz"))));
const host = createHost({ home, frontEnd: "command", openLink: async () => {} });
const { store } = host;
const file = join(home, "exported");

await storeChat(store, [logOf(46e6)]);
await measure("Rewrite a database that holds 50 MB", () => store.space.giveBack({ isAskedFor: true }));
const chatId = await storeChat(store, Array(9).fill(60e6).values().map(logOf));
await measure("Export as Markdown", () => savePieces(file, toMarkdown(exportChat(store, chatId))));
await measure("Export as JSON", () => savePieces(file, chatJson(store, chatId)));
store.trash.add(chatId);
await measure("Erase", () => store.trash.empty(Date.now()));
await measure("Give the space back", () => store.space.giveBack());
await measure("Import", () => importChat(host, file));

await host.close();
rmSync(home, { recursive: true });
