// The CPU time of one answer's parallel calls to an instant tool, from the request for that answer to the next.
// Elapsed time is mostly the disk's, two commits to a call, and would hide any work that grows faster.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createHost, type Host } from "../support/core.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { stagedServer } from "../support/staged.ts";
import { median, report } from "./report.ts";

const [FEW, MANY] = [100, 1_000];
const RUNS = 3;
const MOST_TIMES = 12;

interface Way {
  isAllowed?: true;
  /** What the person does once the turn has first paused. */
  next?(host: Host, chatId: string): Promise<unknown>;
  /** How many of the model's answers hold calls. The last of them is timed. */
  rounds?: number;
}

const WAYS: Record<string, Way> = {
  "allowed by a rule": { isAllowed: true },
  "with Allow all": {
    next: ({ store, api }, chatId) =>
      Promise.all(
        store.calls.unfinished(chatId).map(({ id }) => api.calls.decide(id, { action: "allow", scope: "once" })),
      ),
  },
  "after a retry, beside as many on the other branch": {
    isAllowed: true,
    rounds: 2,
    async next({ store, api }, chatId) {
      api.chats.retry({ chatId, messageId: store.messages.branch(chatId)[1]?.id ?? "" });
    },
  },
};

async function timeOf(home: string, count: number, { isAllowed, next, rounds = 1 }: Way): Promise<number> {
  const calls = (round: number) =>
    Array.from({ length: count }, (_, id) => ({ name: "box__get", arguments: { round, id } }));
  const cpuAtRequest: number[] = [];
  const model = await startScriptedModel((_request, index) => {
    const { user, system } = process.cpuUsage();
    cpuAtRequest.push((user + system) / 1_000);
    return index % 2 ? { text: "Done." } : { calls: calls(index) };
  });
  const box = stagedServer(home, "box", { tools: [{ name: "get", reply: "A small result." }] });
  const providers = { scripted: { ...model.settings.providers.scripted, contextWindow: 1_000_000 } };
  const files = {
    servers: { mcpServers: { box: box.entry } },
    settings: { ...model.settings, providers },
    rules: { rules: isAllowed ? [{ action: "allow", server: "box", tool: "get" }] : [] },
  };
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(home, `${name}.json`), JSON.stringify(content));
  const host = createHost({ home, frontEnd: "command", openLink: async () => {} });
  const { id } = await host.api.chats.send({ chatId: null, text: "Go", attachments: [] });
  await host.api.chats.paused(id);
  await next?.(host, id);
  await host.api.chats.paused(id);
  await Promise.all([host.close(), model.close()]);
  const ran = box.received().length;
  if (ran !== count * rounds) throw new Error(`${ran} of ${count * rounds} calls ran.`);
  return (cpuAtRequest.at(-1) ?? Number.NaN) - (cpuAtRequest.at(-2) ?? Number.NaN);
}

const folder = mkdtempSync(join(tmpdir(), "foyer-bench-"));
try {
  const time = (count: number, way: Way): Promise<number> => timeOf(mkdtempSync(join(folder, "home-")), count, way);
  for (const [name, way] of Object.entries(WAYS)) {
    // Loading and compiling would flatter the ratio.
    await time(FEW, way);
    const [fewTimes, manyTimes]: [number[], number[]] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      fewTimes.push(await time(FEW, way));
      manyTimes.push(await time(MANY, way));
    }
    const [few, many] = [median(fewTimes), median(manyTimes)];
    const figure = `${few.toFixed(0)} and ${many.toFixed(0)} ms of CPU, ${(many / few).toFixed(1)} times`;
    report(`${FEW} and ${MANY} parallel calls, ${name}`, figure, {
      text: `${MOST_TIMES} times or less`,
      holds: many / few <= MOST_TIMES,
    });
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
