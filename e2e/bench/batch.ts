// Has a model propose 1,000 calls of one tool, and times their table in the window.
import { rmSync } from "node:fs";
import { Foyer } from "../support/app.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { stagedServer } from "../support/staged.ts";
import { median, report } from "./report.ts";

const ROWS = 1_000;
const RUNS = Number(process.env.BENCH_RUNS ?? 3);
const TICKS = 20;

/** Runs in the page. When the first frame in which `selector` is there, or is gone, has been painted. */
function paintedAt([selector, isThere]: [string, boolean]): Promise<number> {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`Waited a minute for ${selector}.`)), 60_000);
    requestAnimationFrame(function look() {
      if (Boolean(document.querySelector(selector)) === isThere) setTimeout(() => resolve(Date.now()));
      else requestAnimationFrame(look);
    });
  });
}

/** Runs in the page. The lengths of the tasks over 50 ms while it scrolls through all rows, ten a frame, or ticks some. */
async function longTasksOf(ticks: number): Promise<number[]> {
  const lengths: number[] = [];
  const observer = new PerformanceObserver((list) => lengths.push(...list.getEntries().map((it) => it.duration)));
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const list = document.querySelector(".approval-list") as HTMLElement;
  await frame();
  observer.observe({ type: "longtask" });
  for (let top = 0; ticks === 0 && top < list.scrollHeight; top += 290) {
    list.scrollTop = top;
    await frame();
  }
  // Each is clicked twice, the box for all rows first.
  for (const box of [...list.querySelectorAll("input")].slice(0, ticks / 2).flatMap((it) => [it, it])) {
    box.click();
    await frame();
  }
  await frame();
  observer.disconnect();
  return lengths;
}

// This runs on Electron's Node, and the window must not.
delete process.env.ELECTRON_RUN_AS_NODE;
const foyer = new Foyer();
const calls = Array.from({ length: ROWS }, (_, n) => ({
  name: "tracker__add_labels",
  arguments: { owner: "acme", repo: n === 699 ? "infra" : "shop", issue: n + 1, labels: [n % 2 ? "bug" : "docs"] },
}));
const requestedAt: number[] = [];
const model = await startScriptedModel((_request, index) => {
  requestedAt.push(Date.now());
  return index % 2 ? { text: "Finished." } : { calls };
});
const runs: { show: number; scroll: number[]; tick: number[]; allow: number; run: number }[] = [];
try {
  const tracker = stagedServer(foyer.scratch, "tracker", { tools: [{ name: "add_labels" }] });
  const providers = { scripted: { ...model.settings.providers.scripted, contextWindow: 1_000_000 } };
  await foyer.launch({ servers: { tracker: tracker.entry }, settings: { ...model.settings, providers } });
  await foyer.serversReady(1);
  const { page } = foyer;
  const painted = (selector: string, isThere = true) =>
    page.evaluate(paintedAt, [selector, isThere] as [string, boolean]);
  const since = (time: number): number => time - (requestedAt.at(-1) ?? Number.NaN);
  for (let run = 1; run <= RUNS; run++) {
    await page.keyboard.press("ControlOrMeta+n");
    await page.locator("#composer").fill("Label them");
    await page.keyboard.press("Enter");
    const show = since(await painted(".batch tbody tr"));
    await painted('.approval[data-settled="true"]');
    const scroll = await page.evaluate(longTasksOf, 0);
    const tick = await page.evaluate(longTasksOf, TICKS);
    await page.locator('.batch-footer > [data-variant="primary"]').focus();
    const pressedAt = Date.now();
    await page.keyboard.press("Enter");
    const allow = (await painted(".approval", false)) - pressedAt;
    await page.locator("[role=log] p", { hasText: "Finished." }).waitFor({ timeout: 120_000 });
    runs.push({ show, scroll, tick, allow, run: -since(pressedAt) });
    if (tracker.received().length !== ROWS * run) throw new Error(`${tracker.received().length} calls were sent.`);
  }
} finally {
  await foyer.quit();
  await model.close();
  rmSync(foyer.scratch, { recursive: true, force: true });
}

for (const [name, measure, most] of [
  ["show", `From the model's request to a table of ${ROWS} rows`, 2_000],
  ["allow", "From the press until the table is gone", 2_000],
  ["run", "From the press until all have run", undefined],
] as const) {
  const time = median(runs.map((it) => it[name]));
  report(measure, `${time.toFixed(0)} ms`, most && { text: `${most} ms or less`, holds: time <= most });
}
for (const [name, measure] of [
  ["scroll", "scrolling through them"],
  ["tick", `ticking ${TICKS} times`],
] as const) {
  const count = median(runs.map((it) => it[name].length));
  const longest = Math.max(0, ...runs.flatMap((it) => it[name]));
  report(`Tasks over 50 ms while ${measure}`, `${count}, the longest ${longest.toFixed(0)} ms`, {
    text: "none",
    holds: count === 0,
  });
}
