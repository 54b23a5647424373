// A chat of 50 pictures against the same chat with their sources as plain code: time to open, memory and pauses.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openStore } from "../../electron/core/store/store.ts";
import { root } from "../../scripts/paths.js";
import { barsOf, drawingIn, fence } from "../support/pictures.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { storeChat } from "../support/stored-chat.ts";
import { launch } from "./launched.ts";
import { memoryOfTree } from "./process-use.ts";
import { report } from "./report.ts";

const PICTURES = 50;
const ROWS = 5_000;
/** Long enough for the frame that draws to have ended. */
const SETTLE_MS = 25_000;

async function seed(home: string, asPictures: boolean): Promise<void> {
  const store = openStore(home, () => {});
  const rows = Array.from({ length: ROWS }, (_, row) => ({ region: `Region ${row % 8}`, total: row % 97 }));
  const chatId = await storeChat(store, [{ blocks: [{ type: "text", text: JSON.stringify(rows) }] }]);
  const id = store.contents.listIn(chatId)[0]?.id ?? "";
  const encoding = { x: { field: "region" }, y: { field: "total", aggregate: "sum" } };
  const text = Array.from({ length: PICTURES }, (_, index) =>
    index % 2
      ? fence(asPictures ? "vega-lite" : "text", barsOf(id, { title: `Chart ${index}`, encoding }))
      : fence(asPictures ? "mermaid" : "text", `flowchart TD\n  A[Step ${index}] --> B{Paid?} --> C & D`),
  ).join("");
  const message = store.messages.draft(store.turns.current(chatId), "assistant");
  store.messages.save({ ...message, status: "complete", parts: [{ type: "text", text }] });
  // The latest chat is the one that opens at launch.
  await sleep(10);
  store.chats.create("Empty");
  store.close();
}

const folder = mkdtempSync(join(tmpdir(), "foyer-bench-"));
const model = await startScriptedModel();
for (const asPictures of [false, true]) {
  const [name, home] = [asPictures ? "Pictures" : "Code", join(folder, String(asPictures))];
  mkdirSync(home);
  writeFileSync(join(home, "settings.json"), JSON.stringify(model.settings));
  await seed(home, asPictures);
  const { page, pid, idleMiB, quit } = await launch(root, { FOYER_HOME: home }, 5_000);
  try {
    await page.evaluate(`window.pauses = [0];
      new PerformanceObserver((list) => pauses.push(...list.getEntries().map((it) => it.duration))).observe({ type: "longtask" })`);
    const blocks = page.getByRole("log").locator(".code-block");
    if ((await blocks.count()) > 0) throw new Error("The chat was open before the clock started.");
    const start = performance.now();
    await page.getByRole("navigation").getByRole("button", { name: /^Logs/ }).first().click();
    await blocks.last().waitFor();
    report(`${name}: the chat opens`, `${Math.round(performance.now() - start)} ms`);
    if (asPictures) {
      await blocks.last().frameLocator("iframe").locator("svg").waitFor();
      report(`${name}: the last is drawn`, `${Math.round(performance.now() - start)} ms`);
    }
    let mostFrames = 0;
    for (const block of (await blocks.all()).reverse()) {
      await (asPictures ? (await drawingIn(block)).locator("svg").waitFor() : block.scrollIntoViewIfNeeded());
      mostFrames = Math.max(mostFrames, page.frames().length - 1);
    }
    report(
      `${name}: scrolling through all`,
      `at most ${mostFrames} frames, ${Math.round(memoryOfTree(pid) - idleMiB)} MiB more`,
    );
    report(`${name}: longest task of the window`, `${await page.evaluate("Math.max(...pauses)")} ms`);
    await sleep(SETTLE_MS);
    report(`${name}: left alone`, `${Math.round(memoryOfTree(pid) - idleMiB)} MiB more than before it was opened`);
  } finally {
    await quit();
  }
}
await model.close();
rmSync(folder, { recursive: true, maxRetries: 5 });
