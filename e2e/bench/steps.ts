// Times the loop between a model's allowed call and its next request, with an instant tool and small results.

import { closeSync, fsyncSync, mkdtempSync, openSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createHost } from "../support/core.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { stagedServer } from "../support/staged.ts";
import { median, report, timed } from "./report.ts";

const STEPS = 210;
const AROUND = 10;
const RUNS = 5;
const BUDGET_MS = 15;
// The answer with its call, the call as running, and its result.
const COMMITS_A_STEP = 3;

function commitMs(folder: string): number {
  const file = openSync(join(folder, "probe"), "w");
  const times = Array.from({ length: 50 }, () => timed(() => [writeSync(file, Buffer.alloc(4_096)), fsyncSync(file)]));
  closeSync(file);
  return median(times);
}

/** For each step, the time from the end of the model's answer to the arrival of the next request. */
async function gapsOfOneTurn(home: string): Promise<number[]> {
  const model = await startScriptedModel((_request, index) =>
    index < STEPS ? { calls: [{ name: "box__get", arguments: { id: index } }] } : { text: "Done." },
  );
  const box = stagedServer(home, "box", { tools: [{ name: "get", reply: "A small result. ".repeat(12) }] });
  const providers = { scripted: { ...model.settings.providers.scripted, contextWindow: 128_000 } };
  const files = {
    servers: { mcpServers: { box: box.entry } },
    settings: { ...model.settings, providers },
    rules: { rules: [{ action: "allow", server: "box", tool: "get" }] },
  };
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(home, `${name}.json`), JSON.stringify(content));
  const host = createHost({ home, frontEnd: "command", openLink: async () => {} });
  const { id } = await host.api.chats.send({ chatId: null, text: "Go", attachments: [] });
  await host.api.chats.paused(id);
  await Promise.all([host.close(), model.close()]);
  if (box.received().length !== STEPS) throw new Error(`Only ${box.received().length} of ${STEPS} calls ran.`);
  return model.times.slice(1).map(({ arrived }, index) => arrived - (model.times[index]?.answered ?? Number.NaN));
}

const folder = mkdtempSync(join(tmpdir(), "foyer-bench-"));
try {
  const turns: number[][] = [];
  for (let run = 0; run < RUNS; run++) turns.push(await gapsOfOneTurn(mkdtempSync(join(folder, "home-"))));
  const disk = COMMITS_A_STEP * commitMs(folder);
  for (const step of [AROUND, 200]) {
    const whole = median(turns.map((gaps) => median(gaps.slice(step - AROUND, step + AROUND))));
    const figure = `${(whole - disk).toFixed(1)} ms beyond ${disk.toFixed(1)} ms of commits`;
    report(`From a call to the next request, around step ${step}`, figure, {
      text: `${BUDGET_MS} ms or less`,
      holds: whole - disk <= BUDGET_MS,
    });
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
