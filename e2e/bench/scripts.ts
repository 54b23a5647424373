// Compares what a call costs in a script and as a step of the model, with an instant tool and small results.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { createHost } from "../support/core.ts";
import { type Script, startScriptedModel } from "../support/scripted-model.ts";
import { stagedServer } from "../support/staged.ts";
import { median, report } from "./report.ts";

const CALLS = 1_000;
const STEPS = 100;
const RUNS = 3;

const folder = mkdtempSync(join(tmpdir(), "foyer-bench-"));

/** For each step, the time from the end of the model's answer to the next request. Waiting calls are allowed at once. */
async function turn(script: Script, calls: number, action = "allow"): Promise<{ gaps: number[]; stall: number }> {
  const home = mkdtempSync(join(folder, "home-"));
  const model = await startScriptedModel(script);
  const box = stagedServer(home, "box", { tools: [{ name: "get", reply: "A small result. ".repeat(12) }] });
  const providers = { scripted: { ...model.settings.providers.scripted, contextWindow: 128_000 } };
  const files = {
    servers: { mcpServers: { box: box.entry } },
    settings: { ...model.settings, providers },
    rules: { rules: [{ action, server: "box", tool: "get" }] },
  };
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(home, `${name}.json`), JSON.stringify(content));
  const host = createHost({ home, frontEnd: "command", openLink: async () => {} });
  const { chats } = host.api;
  const delays = monitorEventLoopDelay();
  host.events.subscribe((event) => event.type === "call" && event.call.origin.kind === "script" && delays.enable());
  const { id } = await chats.send({ chatId: null, text: "Go", attachments: [] });
  for (await chats.paused(id); chats.get(id).status === "needs_approval"; await chats.paused(id))
    await host.api.calls.decide(host.api.calls.nextWaitingIn(id)?.id ?? "", { action: "allow", scope: "once" });
  delays.disable();
  await Promise.all([host.close(), model.close()]);
  if (box.received().length !== calls) throw new Error(`${box.received().length} of ${calls} calls ran.`);
  const gaps = model.times.slice(1).map(({ arrived }, index) => arrived - (model.times[index]?.answered ?? Number.NaN));
  return { gaps, stall: delays.max / 1e6 };
}

/** The whole script, the start of its thread included, divided by its calls. */
async function scriptCost(code: string, calls: number, action?: string): Promise<{ each: number; stall: number }> {
  const steps = [{ calls: [{ name: "run_script", arguments: { code } }] }, { text: "Done." }];
  const runs = [];
  for (let run = 0; run < RUNS; run++) runs.push(await turn(steps, calls, action));
  return { each: median(runs.map(({ gaps }) => (gaps[0] ?? 0) / calls)), stall: median(runs.map((it) => it.stall)) };
}

const loopOf = (calls: number): string => `for (let id = 0; id < ${calls}; id++) await call("box__get", { id });`;

try {
  const steps: Script = (_request, id) =>
    id < STEPS ? { calls: [{ name: "box__get", arguments: { id } }] } : { text: "Done." };
  const medians = [];
  for (let run = 0; run < RUNS; run++) medians.push(median((await turn(steps, STEPS)).gaps));
  const step = median(medians);
  report("A call as a step of the model, without the model's own time", `${step.toFixed(1)} ms`);

  const shapes = {
    "in a loop": loopOf(CALLS),
    together: `await Promise.all(Array.from({ length: ${CALLS} }, (_, id) => call("box__get", { id })));`,
  };
  for (const [shape, code] of Object.entries(shapes)) {
    const { each, stall } = await scriptCost(code, CALLS);
    report(`Each of a script's 1,000 calls ${shape}`, `${each.toFixed(1)} ms, longest stall ${stall.toFixed(0)} ms`, {
      text: "no more than a step",
      holds: each <= step,
    });
  }

  const [few, many] = [await scriptCost(loopOf(100), 100, "ask"), await scriptCost(loopOf(CALLS), CALLS, "ask")];
  report(
    "Each call of a loop that asks each time",
    `${few.each.toFixed(1)} ms of 100, ${many.each.toFixed(1)} ms of 1,000`,
    {
      text: "the longer loop at most 1.5 times as much",
      holds: many.each <= 1.5 * few.each,
    },
  );
} finally {
  rmSync(folder, { recursive: true, force: true });
}
