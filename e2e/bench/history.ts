// Times search, paging and indexing in the core, on a home that it fills itself.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pageOf } from "../../electron/core/chats/paging.ts";
import { prepareContent } from "../../electron/core/context/excerpt.ts";
import { openStore } from "../../electron/core/store/store.ts";
import { median, report, timed } from "./report.ts";
import { seedChats, seedLongChat } from "./seed.ts";

const RUNS = 7;
const BUDGET_MS = 50;
const QUERIES = [
  "the",
  "a",
  "co",
  "conn",
  "connection timeout",
  "the of to and",
  '"of the"',
  "ENG-3",
  "cafe",
  "的",
  "连接超时",
  "bacode",
  "the nowhere",
];

const within = (ms: number): { text: string; holds: boolean } => ({
  text: `${BUDGET_MS} ms or less`,
  holds: ms <= BUDGET_MS,
});

async function medianTime(work: () => unknown): Promise<number> {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return median(times);
}

/** The longest time for which `work` kept everything else waiting. */
async function longestPause(work: () => Promise<unknown>): Promise<number> {
  let [last, longest] = [performance.now(), 0];
  const ticker = setInterval(() => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  }, 1);
  await work();
  clearInterval(ticker);
  return longest;
}

const home = mkdtempSync(join(tmpdir(), "foyer-bench-"));
await seedChats(home, 10_000, 9);
const chats = { "1,000": await seedLongChat(home, 1_000), "10,000": await seedLongChat(home, 10_000) };
const longest = chats["10,000"];
const store = openStore(home, () => {});

for (const query of QUERIES) {
  const search = (): ReturnType<typeof store.search.everywhere> => store.search.everywhere(query, { limit: 50 });
  const ms = await medianTime(search);
  report(
    `Search 101,000 messages for ${query}`,
    `${ms.toFixed(1)} ms, ${(await search()).hits.length} hits`,
    within(ms),
  );
}
const measures = {
  "List the latest of 10,000 chats": () => [store.chats.pinned(), store.chats.list(61)],
  ...Object.fromEntries(
    Object.entries(chats).map(([size, id]) => [`Read the last page of ${size} messages`, () => pageOf(store, id, {})]),
  ),
  "Find in 10,000 messages": () => store.search.inChat(longest, "Message 17:"),
};
for (const [measure, work] of Object.entries(measures)) report(measure, `${(await medianTime(work)).toFixed(1)} ms`);

const text = Array.from(
  { length: 330_000 },
  (_, line) => `2026-01-01T10:00:00Z worker-${line % 97} request ${line * 7919} took ${line % 900} ms`,
).join("\n");
const { stored } = await prepareContent({ blocks: [{ type: "text", text }] }, "logs", 10_000);
const place = { chatId: longest, messageId: store.messages.head(longest)?.id ?? null, contentId: stored.id };
const queueing = timed(() => store.transaction(() => store.index.add(place, stored.text)));
const indexing = Math.max(queueing, await longestPause(() => store.index.catchUp()));
report(
  `Longest pause while indexing a result of ${Math.round(text.length / 1e6)} MB`,
  `${indexing.toFixed(1)} ms`,
  within(indexing),
);
store.trash.add(longest);
const start = performance.now();
const erasing = await longestPause(() => store.trash.empty(Date.now()));
report(
  "Erase that chat",
  `${((performance.now() - start) / 1_000).toFixed(1)} s, longest pause ${erasing.toFixed(0)} ms`,
);

store.close();
rmSync(home, { recursive: true });
