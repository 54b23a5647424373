import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Foyer } from "./app.ts";

const SCROLLERS = "body, .view, .log, .approval-list, .server-details, .settings, .add-server, [popover]";

/** Axe in both themes, and nothing wider than its place. With FOYER_SCREENSHOTS, saves each view in that folder. */
export async function audit({ page }: Foyer, view: string): Promise<void> {
  await expect(page.locator(".loading")).toHaveCount(0);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    // Legacy mode stays in this page: Electron cannot open the blank one that the default mode wants.
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`),
    );
    expect.soft(found, `${view}, ${colorScheme}`).toEqual([]);
    const folder = process.env.FOYER_SCREENSHOTS;
    if (folder) await page.screenshot({ path: `${folder}/${view.replace(/\W+/g, "-")}-${colorScheme}.png` });
  }
  const overflowing = await page
    .locator(SCROLLERS)
    .evaluateAll((all) => all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className));
  expect.soft(overflowing, view).toEqual([]);
}
