// Launches each checkout and a bare Electron window in turn, and compares them. Linux only, since it reads /proc.
import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { fromRoot } from "../../scripts/paths.js";
import { nodeEntry } from "../support/servers.ts";
import { checkouts } from "./checkouts.ts";
import { type Launched, launch } from "./launched.ts";
import { LAST_WORDS, startPacedModel } from "./paced-model.ts";
import { cpuOfTree } from "./process-use.ts";
import { median, report } from "./report.ts";
import { seedSteps } from "./seed.ts";

const RUNS = Number(process.env.BENCH_RUNS ?? 5);
// Single launches differ by more than the apps do.
const LAUNCHES = 7 * RUNS;
const IDLE_MS = 4_000;
const LAUNCHED_MS = 2_000;
const SERVERS = 10;
const LONG_CHATS = [1_000, 10_000];
const STEPS = 1_000;
const TOKENS = 4_000;

const folder = mkdtempSync(join(tmpdir(), "foyer-bench-"));
const [model, longModel] = [await startPacedModel(TOKENS), await startPacedModel(10 * TOKENS)];
const samples = new Map<string, number[]>();

function record(app: string, figures: Record<string, number>): void {
  for (const [name, value] of Object.entries(figures))
    samples.set(`${app} ${name}`, [...(samples.get(`${app} ${name}`) ?? []), value]);
}

/** Types a message at a quick person's pace, sends it, and follows the answer to its end. */
async function stream({ page, pid }: Launched, from = model): Promise<Record<"cpu" | "longTasks" | "enter", number>> {
  await page.evaluate(`
    window.longTasks = [];
    new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({ type: "longtask" });
    addEventListener("keydown", ({ timeStamp }) => (window.lastKeyAt = performance.timeOrigin + timeStamp), true)`);
  await page.keyboard.type("Why does checkout fail?", { delay: 60 });
  const [finished, cpuBefore] = [from.finished(), cpuOfTree(pid)];
  await page.evaluate("longTasks.length = 0");
  await page.keyboard.press("Enter");
  await finished;
  await page.waitForFunction(`document.querySelector("[role=log]").textContent.includes("${LAST_WORDS}")`, null, {
    polling: 50,
  });
  await sleep(300);
  const cpu = cpuOfTree(pid) - cpuBefore;
  const [longTasks, enterAt] = await page.evaluate<[number, number]>("[longTasks.length, lastKeyAt]");
  return { cpu, longTasks, enter: (from.arrivals.at(-1) ?? Number.NaN) - enterAt };
}

/** From the click in the list until the chat's messages have been painted. */
function openChat({ page }: Launched, title: string): Promise<number> {
  return page.evaluate(`new Promise((resolve) => {
    const before = document.querySelector("[role=log] article");
    const button = [...document.querySelectorAll("nav button")].find((it) => it.textContent.trim() === "${title}");
    const start = performance.now();
    button.click();
    requestAnimationFrame(function look() {
      const shown = document.querySelector("[role=log] article");
      if (shown && shown !== before) setTimeout(() => resolve(performance.now() - start));
      else requestAnimationFrame(look);
    });
  })`);
}

async function withApp(app: string, env: Record<string, string>, use: (launched: Launched) => unknown): Promise<void> {
  const launched = await launch(app, env, IDLE_MS);
  try {
    await use(launched);
  } finally {
    await launched.quit();
  }
}

async function timeLaunch(app: string, env: Record<string, string>): Promise<Record<"launch" | "drawn", number>> {
  // The last app's processes must have ended, and the same pause must come before each launch.
  await sleep(500);
  const { launchMs, drawnMs, quit } = await launch(app, env, LAUNCHED_MS);
  await quit();
  return { launch: launchMs, drawn: drawnMs };
}

function compare(
  measure: string,
  figure: string,
  unit: string,
  limit: { times: number } | { value: number } | undefined,
  bareFigure = figure,
): void {
  const medianOf = (name: string): number => median(samples.get(name) ?? []);
  const [ours, theirs, bare] = [
    medianOf(`foyer ${figure}`),
    medianOf(`other ${figure}`),
    medianOf(`bare ${bareFigure}`),
  ];
  const shown = (value: number): string => `${value.toFixed(unit === "s" ? 2 : 0)} ${unit}`.trim();
  const rated = (value: number): string =>
    `${shown(value)}${limit && "value" in limit ? "" : ` (${(value / bare).toFixed(2)}×)`}`;
  const figures = [
    rated(ours),
    Number.isNaN(theirs) ? [] : `the other checkout ${rated(theirs)}`,
    Number.isNaN(bare) ? [] : `bare ${shown(bare)}`,
  ];
  const target =
    limit &&
    ("times" in limit
      ? { text: `${limit.times}× or less`, holds: ours <= bare * limit.times }
      : { text: `${limit.value} or less`, holds: ours <= limit.value });
  report(measure, figures.flat().join(", "), target);
}

function withModel(home: string, baseUrl: string): string {
  const providers = { paced: { type: "openai-compatible", baseUrl, contextWindow: 128_000 } };
  writeFileSync(join(home, "settings.json"), JSON.stringify({ model: "paced/test", providers }));
  return home;
}

/** Each checkout fills its own home, since one may not read the other's database. */
async function seededHome(checkout: string, isOwn: boolean): Promise<string> {
  const seed: typeof import("./seed.ts") = await import(pathToFileURL(join(checkout, "e2e/bench/seed.ts")).href);
  const home = mkdtempSync(join(folder, "seeded-"));
  await seed.seedChats(home, 10_000);
  for (const length of LONG_CHATS) await seed.seedLongChat(home, length);
  if (isOwn) await seedSteps(home, STEPS);
  await seed.seedChats(home, 1, 6);
  return withModel(home, model.url);
}

function copyOf(seeded: string): string {
  const home = mkdtempSync(join(folder, "home-"));
  rmSync(home, { recursive: true });
  cpSync(seeded, home, { recursive: true });
  // Otherwise Foyer's first commit would wait for this copy to reach the disk.
  execFileSync("sync");
  return home;
}

try {
  const sides: { name: string; checkout: string; seeded: string }[] = [];
  for (const [index, checkout] of checkouts.entries())
    sides.push({ name: index === 0 ? "foyer" : "other", checkout, seeded: await seededHome(checkout, index === 0) });
  const sample = nodeEntry(fromRoot("dist/samples/tracker.js"));
  const mcpServers = Object.fromEntries(Array.from({ length: SERVERS }, (_, index) => [`server${index}`, sample]));
  const bare = [
    fromRoot("e2e/bench/bare/main.js"),
    { BARE_PROFILE: join(folder, "bare"), BARE_MODEL: model.url },
  ] as const;

  // People launch an app that they have launched before, with its files and its profile's caches in place.
  for (let run = 0; run < 2; run++) {
    await withApp(...bare, () => {});
    for (const { checkout, seeded } of sides) await withApp(checkout, { FOYER_HOME: seeded }, () => {});
  }
  for (let run = 0; run < RUNS; run++) {
    await withApp(...bare, async (app) => record("bare", { memory: app.idleMiB, ...(await stream(app)) }));
    for (const { name, checkout, seeded } of sides) {
      await withApp(checkout, { FOYER_HOME: copyOf(seeded) }, async (app) => {
        record(name, { memory: app.idleMiB, ...(await stream(app)) });
        for (const length of LONG_CHATS) {
          await sleep(1_000);
          record(name, { [`open ${length}`]: await openChat(app, `A chat of ${length} messages`) });
        }
        if (name !== "foyer") return;
        await sleep(1_000);
        record(name, { "open steps": await openChat(app, `A chat of ${STEPS} steps`) });
      });
    }
  }
  // Apart, because the launch that follows ten servers' exit can read 30 MiB lower, and it would always be the same app's.
  const launches = [async () => record("bare", await timeLaunch(...bare))];
  for (const { name, checkout, seeded } of sides) {
    const [plain, withServers] = [copyOf(seeded), copyOf(seeded)];
    writeFileSync(join(withServers, "servers.json"), JSON.stringify({ mcpServers }));
    launches.push(
      async () => record(name, await timeLaunch(checkout, { FOYER_HOME: plain })),
      async () =>
        record(name, { "launch with servers": (await timeLaunch(checkout, { FOYER_HOME: withServers })).launch }),
    );
  }
  // In random order, so that no app always follows the same one.
  for (let run = 0; run < LAUNCHES; run++) {
    const left = [...launches];
    while (left.length > 0) await left.splice(randomInt(left.length), 1)[0]?.();
  }
  for (const { name, checkout, seeded } of sides) {
    await withApp(checkout, { FOYER_HOME: withModel(copyOf(seeded), longModel.url) }, async (app) =>
      record(name, { "longTasks at ten times": (await stream(app, longModel)).longTasks }),
    );
  }

  for (const [name, values] of samples)
    console.log(`  ${name}: ${values.map((it) => Number(it.toFixed(1))).join(", ")}`);
  compare("Launch until the composer takes typing, with 10,000 chats", "launch", "ms", { times: 1.15 });
  compare(`The same with ${SERVERS} servers starting`, "launch with servers", "ms", { times: 1.3 }, "launch");
  compare("Launch until the sidebar is drawn too", "drawn", "ms", undefined, "launch");
  compare("Idle memory", "memory", "MiB", { times: 1.15 });
  compare("Tasks over 50 ms while streaming", "longTasks", "", { value: 0 });
  compare("The same at ten times the length", "longTasks at ten times", "", { value: 0 });
  compare("CPU for the stream", "cpu", "s", { times: 0.9 });
  compare("Enter to the request's arrival", "enter", "ms", { value: 50 });
  for (const length of LONG_CHATS) compare(`Open a chat of ${length} messages`, `open ${length}`, "ms", { value: 150 });
  compare(`Open a chat of ${STEPS} folded steps`, "open steps", "ms", { value: 150 });
} finally {
  model.close();
  longModel.close();
  rmSync(folder, { recursive: true, force: true });
}
