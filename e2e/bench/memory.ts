// The whole app's memory while 10 chats call the tools of 50 servers for 10 minutes, and the person looks at each in turn.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { root } from "../../scripts/paths.js";
import { unrulyServer } from "../faults/unruly-server.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { launch } from "./launched.ts";
import { memoryOfTree } from "./process-use.ts";
import { median, report } from "./report.ts";

const SERVERS = 50;
const CHATS = 10;
const SAMPLES = 60;
const SAMPLE_MS = 10_000;
const STEP_MS = 1_000;
const MAX_GROWTH = 1.1;
const ANSWER =
  "## Findings\n\n| Order | Status |\n| --- | --- |\n| 7 | failed |\n\n```sql\nSELECT 1;\n```\n\nThat is all.";

/** Runs in the page: each chat gets a new message as soon as its turn is done. */
const KEEP_BUSY = `(async () => {
  window.turns = 0;
  const send = (chatId, text) => foyer.invoke("chat.send", { chatId, text, attachments: [] });
  foyer.onEvents((events) => {
    for (const { type, chat } of events)
      if (type === "chat" && chat.status === "done") send(chat.id, "Again " + ++window.turns);
  });
  for (let index = 0; index < ${CHATS}; index++) await send(null, "Chat " + index);
})()`;

async function sample(pid: number, page: Page): Promise<{ app: number; heap: number }[]> {
  const devTools = await page.context().newCDPSession(page);
  const samples = [];
  for (let index = 0; index < SAMPLES; index++) {
    // The list reorders with every turn, so a pointer could miss.
    await page
      .getByRole("navigation")
      .getByText(`Chat ${index % CHATS}`, { exact: true })
      .dispatchEvent("click");
    await sleep(SAMPLE_MS);
    await devTools.send("HeapProfiler.collectGarbage");
    const { usedSize } = await devTools.send("Runtime.getHeapUsage");
    samples.push({ app: memoryOfTree(pid, /unruly\.ts/), heap: usedSize / 2 ** 20 });
  }
  return samples;
}

const home = mkdtempSync(join(tmpdir(), "foyer-bench-"));
let calls = 0;
const model = await startScriptedModel(({ messages, tools }) => {
  // Thousands of whole chats would otherwise pile up here.
  model.requests.length = 0;
  const hold = sleep(STEP_MS);
  if (!tools || messages.at(-1)?.role !== "user") return { text: ANSWER, hold };
  const call = { name: `box${calls++ % SERVERS}__read`, arguments: { flood: "stderr", times: 50, bytes: 4_000 } };
  return { text: "Looking.", hold, calls: [{ name: "call_tool", arguments: call }] };
});
const files = {
  servers: { mcpServers: Object.fromEntries(Array.from({ length: SERVERS }, (_, at) => [`box${at}`, unrulyServer()])) },
  settings: model.settings,
  rules: { rules: [{ action: "allow", server: "*", tool: "read" }], flows: [{ from: "*", to: "*" }] },
};
for (const [name, content] of Object.entries(files)) writeFileSync(join(home, `${name}.json`), JSON.stringify(content));

const { pid, page, quit } = await launch(root, { FOYER_HOME: home }, 20_000);
try {
  const allReady = page.getByRole("button", { name: `Servers ${SERVERS} ready` });
  await allReady.waitFor({ timeout: 120_000 });
  await page.evaluate(KEEP_BUSY);
  const samples = await sample(pid, page);
  await allReady.waitFor();
  const running = await page
    .getByRole("navigation")
    .getByRole("button", { name: /Running$/ })
    .count();
  report("Load", `${await page.evaluate("turns")} turns and ${calls} calls, with ${running} chats running at the end`);
  const size = SAMPLES / 4;
  for (const [name, field] of [
    ["The app's processes", "app"],
    ["The page's heap", "heap"],
  ] as const) {
    const quarters = [0, 1, 2, 3].map((at) => median(samples.slice(at * size, (at + 1) * size).map((it) => it[field])));
    const [, , third = 0, last = 0] = quarters;
    report(name, `${quarters.map((it) => it.toFixed(1)).join(", ")} MiB by quarter`, {
      text: `the last at most ${MAX_GROWTH}× the third`,
      holds: last <= third * MAX_GROWTH,
    });
  }
} finally {
  await quit();
  await model.close();
  rmSync(home, { recursive: true, force: true });
}
