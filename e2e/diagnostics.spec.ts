import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";

test("Copy diagnostics copies what it shows: the start, failures and uncaught errors, masked", async ({ foyer }) => {
  await foyer.launch({
    servers: { broken: { command: "missing-entry-key-1", env: { API_KEY: "entry-key-1" } } },
    env: { SOME_TOKEN: "shell-key-2" },
  });
  const { page } = foyer;
  await foyer.app.evaluate(() => void Promise.reject(new Error("Main broke on entry-key-1")));
  await page.evaluate(() => void setTimeout(() => reportError(new Error("Page broke on shell-key-2"))));
  const expected = [
    /Window started\. Foyer \d/,
    /Server broken: failed at the step "command": The command "missing-\[secret\]"/,
    /Unhandled rejection: Error: Main broke on \[secret\] at /,
    /In the window: Uncaught Error: Page broke on \[secret\]/,
  ];
  const logged = () => readFileSync(join(foyer.home, "logs/foyer.log"), "utf8");
  for (const line of expected) await expect.poll(logged).toMatch(line);
  await expect.poll(() => foyer.pageErrors).toHaveLength(1);
  foyer.pageErrors.pop();

  await foyer.show("Settings");
  await foyer.button("Copy diagnostics").click();
  const dialog = page.getByRole("dialog", { name: "Diagnostics" });
  await expect(dialog).toContainText("Copied.");
  const copied = await foyer.copiedText();
  expect(await dialog.getByRole("region", { name: "Report" }).textContent()).toBe(copied);
  for (const line of expected) expect(copied).toMatch(line);
  expect(copied + logged()).not.toMatch(/-key-\d/);
  await audit(foyer, "diagnostics");

  await page.keyboard.press("Escape");
  await foyer.app.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()
      .items.flatMap(({ submenu }) => submenu.items)
      .find(({ label }) => label === "Copy diagnostics")
      .click(),
  );
  await expect(dialog).toContainText("Copied.");
});
