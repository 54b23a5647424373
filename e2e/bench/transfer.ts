// Times exporting, importing and erasing a chat with nine results of 60 MB, in the core.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { createHost } from "../../electron/core/host.ts";
import { chatJson, exportChat } from "../../electron/core/transfer/export.ts";
import { importChat } from "../../electron/core/transfer/import-chat.ts";
import { toMarkdown } from "../../electron/core/transfer/markdown.ts";
import { savePieces } from "../../electron/core/transfer/pieces.ts";
import { fromRoot } from "../../scripts/paths.js";
import { logOf, storeChat } from "../support/stored-chat.ts";
import { report } from "./report.ts";

async function measure(name: string, work: () => Promise<unknown>): Promise<void> {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await sleep(5);
  const start = performance.now();
  await work();
  const seconds = (performance.now() - start) / 1_000;
  await sleep(5);
  delays.disable();
  report(name, `${seconds.toFixed(1)} s, longest pause ${(delays.max / 1e6).toFixed(0)} ms`);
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
