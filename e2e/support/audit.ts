import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "@playwright/test";
import type Axe from "axe-core";
import { fromRoot } from "../../scripts/paths.js";
import { expect, type Foyer, test } from "./app.ts";

declare const axe: typeof Axe;

const AXE = fromRoot("node_modules/axe-core/axe.min.js");
const SCROLLERS =
  "body, .view, .log, .approval-list, .approval-body, .server-details, .settings, .add-server, [popover]";
/** A theme changes colours and nothing else, and only these rules look at colours. */
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

/**
 * Runs in the page, because axe's full report is slow to carry. Contrast is most of axe's time, so text is skipped when
 * it has a look that passed before: the same colour on the same layers of background.
 */
async function check(given: { known: string; colourRules: string[]; isWhole: boolean }) {
  const known = new Set(given.known.split("\n"));
  const grounds = new Map<Element | null, { layers: string; fading: string }>();
  const looks = new Map<Element | null, string>();
  const texts: Element[] = [];
  const hasModal = document.querySelector(":modal") !== null;
  for (const element of document.querySelectorAll("html, body, body *:not(svg *)")) {
    const style = getComputedStyle(element);
    let { layers, fading } = grounds.get(element.parentElement) ?? { layers: "", fading: "" };
    // What is out of the flow may lie on something other than its ancestors.
    if (!/static|relative/.test(style.position)) layers += ` ${element.tagName}.${element.className}`;
    if (style.backgroundColor.startsWith("rgb(") && style.opacity === "1" && !fading) layers = style.backgroundColor;
    else if (style.backgroundColor !== "rgba(0, 0, 0, 0)") layers += ` ${style.backgroundColor}`;
    if (style.opacity !== "1") fading += ` ${style.opacity} from ${layers}`;
    grounds.set(element, { layers, fading });

    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    if (!hasText && !element.matches("input:not([type=checkbox], [type=radio]), select, textarea")) continue;
    // Large text needs less contrast, and a link must also differ from the text around it.
    const size = Number.parseFloat(style.fontSize) >= 18 && `${style.fontSize} ${style.fontWeight}`;
    const link = element.closest("a, [role=link]");
    const around = link && `${link.className} ${style.textDecorationLine} in ${link.parentElement?.className}`;
    const look = [style.color, size, around, layers, fading].join();
    looks.set(element, look);
    // Axe passes over these, so their looks would never become known.
    const isExempt =
      element.closest(":disabled, [aria-disabled=true], [inert], .visually-hidden") ||
      (hasModal && !element.closest(":modal"));
    if (!known.has(look) && !isExempt && element.checkVisibility()) texts.push(element);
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
  // The workers share the looks that have passed, in a folder that Playwright empties before each run.
  const readable = join(test.info().project.outputDir, "readable.txt");
  mkdirSync(dirname(readable), { recursive: true });
  const known = readFileSync(readable, { encoding: "utf8", flag: "a+" });
  const found = await page.evaluate(check, { known, colourRules: COLOUR_RULES, isWhole });
  if (found.violations.length === 0) appendFileSync(readable, [...new Set(found.passed), ""].join("\n"));
  return found.violations;
}

/** By way of the main process, because Playwright would compress and copy half a megabyte several times. */
async function loadAxe({ evaluate, page }: Foyer): Promise<void> {
  if (await page.evaluate(() => "axe" in window)) return;
  await evaluate(({ BrowserWindow }, file) => {
    const source = process.getBuiltinModule("node:fs").readFileSync(file, "utf8");
    return BrowserWindow.getAllWindows()[0]?.webContents.executeJavaScript(`${source}\n;undefined`);
  }, AXE);
}

/** Axe in both themes, and nothing wider than its place. With FOYER_SCREENSHOTS, saves each view in that folder. */
export async function audit(foyer: Foyer, view: string): Promise<void> {
  const { page } = foyer;
  await expect(page.locator(".loading")).toHaveCount(0);
  await loadAxe(foyer);
  // Each change of theme repaints the window, so the one that is showing goes first.
  const isDark = await page.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches);
  for (const colorScheme of isDark ? (["dark", "light"] as const) : (["light", "dark"] as const)) {
    await page.emulateMedia({ colorScheme });
    const found = await violations(page, colorScheme === "light");
    expect.soft(found, `${view}, ${colorScheme}`).toEqual([]);
    const folder = process.env.FOYER_SCREENSHOTS;
    if (folder) await page.screenshot({ path: `${folder}/${view.replace(/\W+/g, "-")}-${colorScheme}.png` });
  }
  const overflowing = await page.evaluate(
    (scrollers) =>
      [...document.querySelectorAll(scrollers)]
        .filter((box) => box.scrollWidth > box.clientWidth)
        .map((box) => box.className),
    SCROLLERS,
  );
  expect.soft(overflowing, view).toEqual([]);
}
