// How quickly the viewer answers on 50,000 rows and a 20 MB log, and the longest that the window stands still meanwhile.
import { rmSync } from "node:fs";
import { expect, type Locator } from "@playwright/test";
import { Foyer } from "../support/app.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { stagedServer } from "../support/staged.ts";
import { report } from "./report.ts";

const LONGEST_STALL_MS = 100;

const orders = Array.from({ length: 50_000 }, (_, at) => ({
  id: String(9007199254740993n + BigInt((at * 7919) % 50_000)),
  buyer: `Buyer ${(at * 104_729) % 50_000}`,
  region: ["eu", "us", "apac"][at % 3],
  total: ((at * 31) % 100_000) / 100,
}));
const log = Array.from({ length: 250_000 }, (_, at) =>
  `2030-01-01T10:00:00Z ${at % 100 ? "INFO" : "ERROR"} request ${at} `.padEnd(79, "."),
);
const tools = [
  { name: "orders", reply: JSON.stringify(orders) },
  { name: "log", reply: log.join("\n") },
];

// The window must not start as Node.
delete process.env.ELECTRON_RUN_AS_NODE;
const foyer = new Foyer();
const model = await startScriptedModel([
  { calls: tools.map(({ name }) => ({ name: `box__${name}`, arguments: {} })) },
  { text: "Read." },
]);
try {
  await foyer.launch({
    servers: { box: stagedServer(foyer.scratch, "box", { tools }).entry },
    settings: model.settings,
  });
  const { page } = foyer;
  await foyer.send("Look");
  await foyer.button("Allow all 2").click();
  await foyer.log.getByText("Read.").waitFor();
  const [ordersId, logId] = JSON.stringify(model.requests.at(-1)).match(/(?<=\[id: \\")\w{16}/g) ?? [];
  await page.evaluate(`window.longest = 0;
    new PerformanceObserver((list) => { longest = Math.max(longest, ...list.getEntries().map((it) => it.duration)); })
      .observe({ type: "longtask" })`);

  const viewer = page.getByRole("dialog");
  async function measure(what: string, act: () => Promise<unknown>, shown: Locator): Promise<void> {
    await page.evaluate("longest = 0");
    const start = performance.now();
    await act();
    await expect.poll(() => shown.first().isVisible(), { intervals: [10], timeout: 60_000 }).toBe(true);
    const took = Math.round(performance.now() - start);
    const longest: number = await page.evaluate("new Promise((done) => setTimeout(() => done(longest), 200))");
    report(what, `${took} ms, longest task ${longest ? `${longest} ms` : "under 50 ms"}`, {
      text: `no task over ${LONGEST_STALL_MS} ms`,
      holds: longest <= LONGEST_STALL_MS,
    });
  }
  const link = (name: string): Locator => foyer.log.getByRole("link", { name });
  const text = (words: string): Locator => viewer.getByText(words);
  const cited = viewer.locator('[aria-current="true"]');
  const scrollThrough = (): Promise<unknown> =>
    page.evaluate(`(async () => {
      const box = document.querySelector(".viewer-scroller");
      for (let frame = 1; frame <= 60; frame++) {
        box.scrollTop = (box.scrollHeight * frame) / 60;
        await new Promise(requestAnimationFrame);
      }
    })()`);

  model.push({ text: `[sale](result:${ordersId}#R40000) [entry](result:${logId}#L200000)` });
  await measure("Checking a citation of each", () => foyer.send("Cite"), link("entry"));
  await measure("Opening row 40,000", () => link("sale").click(), cited);
  await measure("Scrolling through the rows in 60 frames", scrollThrough, text("50000"));
  await measure("Sorting by long ids", () => foyer.button("id", viewer).click(), text("9007199254740994"));
  await measure("Sorting by names", () => foyer.button("buyer", viewer).click(), text("Buyer 10001"));
  await measure("Filtering the rows", () => viewer.getByLabel("Filter").fill("region=eu"), text("16,667 of"));
  await foyer.button("Close", viewer).click();
  await measure("Opening line 200,000", () => link("entry").click(), cited);
  await measure("Scrolling through the log in 60 frames", scrollThrough, text("request 249999"));
  await measure("Filtering the log", () => viewer.getByLabel("Filter").fill("error"), text("2,500 of"));
} finally {
  await foyer.quit();
  await model.close();
  rmSync(foyer.scratch, { recursive: true, force: true });
}
