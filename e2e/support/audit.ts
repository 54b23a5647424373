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

/** The looks of text that have passed the colour rules in this worker. */
const readable = new Set<string>();

/**
 * Runs in the page, because axe's full report is slow to carry. Contrast is two thirds of axe's time, so text is skipped
 * when it has a look that passed before: the same tags, classes, colours and fonts from the root down to it.
 */
async function check(given: { known: string; colourRules: string[]; isWhole: boolean }) {
  const looks = new Map<Element | null, string>();
  const known = new Set(given.known.split(","));
  const texts: Element[] = [];
  for (const element of document.querySelectorAll("html, body, body *:not(svg *)")) {
    const { color, backgroundColor, opacity, fontSize, fontWeight } = getComputedStyle(element);
    const own = [element.tagName, element.className, color, backgroundColor, opacity, fontSize, fontWeight];
    const chain = [looks.get(element.parentElement), own].join();
    let digest = 0;
    for (let at = 0; at < chain.length; at++) digest = (digest * 31 + chain.charCodeAt(at)) % (2 ** 47 - 115);
    looks.set(element, String(digest));
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    const isField = element.matches("input, select, textarea");
    if ((hasText || isField) && !known.has(String(digest)) && element.checkVisibility()) texts.push(element);
  }
  // Both ends of a list, since either may be covered.
  const fresh = [...Map.groupBy(texts, (it) => looks.get(it)).values()].flatMap((all) =>
    all.length > 4 ? [...all.slice(0, 2), ...all.slice(-2)] : all,
  );

  // Frames hold servers' pages, on origins that axe cannot enter.
  const options = { iframes: false, preload: false, selectors: false, elementRef: true };
  const colours = fresh.length > 0 ? await axe.run(fresh, { ...options, runOnly: given.colourRules }) : null;
  const rules = Object.fromEntries(given.colourRules.map((id) => [id, { enabled: false }]));
  const rest = given.isWhole ? await axe.run({ ...options, rules, resultTypes: ["violations"] }) : null;
  const violations = [colours, rest]
    .flatMap((report) => report?.violations ?? [])
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  const passed = colours?.passes.find(({ id }) => id === "color-contrast")?.nodes ?? [];
  return { violations, passed: passed.flatMap(({ element }) => looks.get(element ?? null) ?? []) };
}

/** Breaches of the colour rules, or of all. */
async function violations(page: Page, isWhole: boolean): Promise<string[]> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(`${AXE}\n;undefined`);
  const found = await page.evaluate(check, { known: [...readable].join(), colourRules: COLOUR_RULES, isWhole });
  if (found.violations.length === 0) for (const look of found.passed) readable.add(look);
  return found.violations;
}

/** Axe in both themes, and nothing wider than its place. With FOYER_SCREENSHOTS, saves each view in that folder. */
export async function audit({ page }: Foyer, view: string): Promise<void> {
  await expect(page.locator(".loading")).toHaveCount(0);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const found = await violations(page, colorScheme === "light");
    expect.soft(found, `${view}, ${colorScheme}`).toEqual([]);
    const folder = process.env.FOYER_SCREENSHOTS;
    if (folder) await page.screenshot({ path: `${folder}/${view.replace(/\W+/g, "-")}-${colorScheme}.png` });
  }
  const overflowing = await page
    .locator(SCROLLERS)
    .evaluateAll((all) => all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className));
  expect.soft(overflowing, view).toEqual([]);
}
