import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { median } from "../bench/report.ts";
import { scratchHome } from "../support/host.ts";
import { isFullRun } from "./chance.ts";
import { unrulyServer } from "./unruly-server.ts";
import { startBusyHost, toolUsingModel } from "./workload.ts";

// The short form counts turns, so that a busy machine makes it longer and no less certain.
const { servers, chats, seconds, turns, pauseMs } = isFullRun
  ? { servers: 50, chats: 10, seconds: 600, turns: 600, pauseMs: 2_000 }
  : { servers: 3, chats: 10, seconds: 0, turns: 60, pauseMs: 1 };
const SAMPLES = 20;
const MIB = 2 ** 20;

test(`memory levels off with ${servers} servers and ${chats} chats`, { timeout: (seconds + 300) * 1_000 }, async () => {
  const home = scratchHome();
  const names = Array.from({ length: servers }, (_, index) => `box${index}`);
  home.setServers(Object.fromEntries(names.map((name) => [name, unrulyServer()])));
  const model = await toolUsingModel(home, names, pauseMs, { flood: "stderr", times: 50, bytes: 4_000 });
  const busy = startBusyHost(home, chats, "memory");
  await busy.reached("busy");

  const samples = [];
  while (samples.length < SAMPLES) {
    await sleep(Math.max(200, (seconds * 1_000) / SAMPLES));
    const sample = await busy.memory();
    if (sample.turns >= ((samples.length + 1) * turns) / SAMPLES) samples.push(sample);
  }
  const quarters = (read) => [0, 1, 2, 3].map((it) => median(samples.slice(it * 5, it * 5 + 5).map(read)) / MIB);
  const [heap, resident] = [quarters((it) => it.heapUsed + it.external), quarters((it) => it.rss)];
  const listed = (values) => values.map((value) => value.toFixed(1)).join(", ");
  console.log(`${samples.at(-1).turns} turns. MiB by quarter: heap ${listed(heap)}; resident ${listed(resident)}.`);

  expect([samples.at(-1).ready, model.refusals]).toEqual([servers, []]);
  expect(heap[3]).toBeLessThan(heap[2] * (isFullRun ? 1.05 : 1.15));
  if (isFullRun) expect(resident[3]).toBeLessThan(resident[2] * 1.1);
});
