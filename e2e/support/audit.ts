import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import type Axe from "axe-core";
import { fromRoot } from "../../scripts/paths.js";
import { expect, type Foyer } from "./app.ts";

declare const axe: typeof Axe;

const AXE = readFileSync(fromRoot("node_modules/axe-core/axe.min.js"), "utf8");
const SCROLLERS =
  "body, .view, .log, .approval-list, .approval-body, .server-details, .settings, .add-server, [popover]";
/** A theme changes colours and nothing else, and only these rules look at colours. */
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

/** Breaches of the given rules, or of all. They are worded in the page, because axe's full report is slow to carry. */
export async function violations(page: Page, runOnly?: string[]): Promise<string[]> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(`${AXE}\n;undefined`);
  return page.evaluate(async (runOnly) => {
    // Frames hold servers' pages, on origins that axe cannot enter.
    const report = await axe.run({ runOnly, iframes: false, preload: false, resultTypes: ["violations"] });
    return report.violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`),
    );
  }, runOnly);
}

/** Axe in both themes, and nothing wider than its place. With FOYER_SCREENSHOTS, saves each view in that folder. */
export async function audit({ page }: Foyer, view: string): Promise<void> {
  await expect(page.locator(".loading")).toHaveCount(0);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const found = await violations(page, colorScheme === "dark" ? COLOUR_RULES : undefined);
    expect.soft(found, `${view}, ${colorScheme}`).toEqual([]);
    const folder = process.env.FOYER_SCREENSHOTS;
    if (folder) await page.screenshot({ path: `${folder}/${view.replace(/\W+/g, "-")}-${colorScheme}.png` });
  }
  const overflowing = await page
    .locator(SCROLLERS)
    .evaluateAll((all) => all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className));
  expect.soft(overflowing, view).toEqual([]);
}
