import { writeFileSync } from "node:fs";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";

test("toasts, menus, tabs and lists answer to the keyboard", async ({ foyer, model }) => {
  model.push({ text: "Noted." });
  await foyer.launch({ settings: model.settings });
  const { page } = foyer;
  const { keyboard } = page;

  await test.step("the three latest failures show, each once, and cover nothing", async () => {
    const toasts = page.getByRole("alert");
    await page.clock.install();
    for (const name of ["first", "second", "third", "fourth", "third"]) {
      const file = foyer.file(`${name}.json`);
      writeFileSync(file, "no chat");
      await foyer.chooseFile(file);
      await foyer.button("Import a chat").click();
      await expect(toasts.last()).toContainText(`${name}.json`);
    }
    // Pointing at them keeps them.
    await toasts.first().hover();
    await expect(toasts).toHaveText([/second/, /fourth/, /third/]);
    const [above, below] = [await foyer.log.boundingBox(), await foyer.composer.boundingBox()];
    const { y, height } = await page.locator(".toasts").boundingBox();
    expect([y >= above.y + above.height, y + height <= below.y]).toEqual([true, true]);
    await audit(foyer, "toasts");
    await foyer.button("Dismiss").first().click();
    await expect(toasts).toHaveText([/fourth/, /third/]);
    await toasts.first().press("Escape");
    await expect(toasts).toHaveCount(1);
    await foyer.composer.click();
    await expect(async () => {
      await page.clock.fastForward(30_000);
      expect(await toasts.count()).toBe(0);
    }).toPass();
  });

  await test.step("a menu wraps round, and gives the focus back", async () => {
    await foyer.send("每日订单报表");
    await foyer.answered("Noted.");
    const button = foyer.button("Chat actions");
    const item = (name) => page.getByRole("menuitem", { name, exact: true });
    await button.press("Enter");
    await expect(item("Rename…")).toBeFocused();
    await keyboard.press("ArrowUp");
    await expect(item("Delete")).toBeFocused();
    await keyboard.press("Escape");
    await expect(button).toBeFocused();
    await button.click();
    await expect(item("Rename…")).toBeFocused();
    await button.click();
    await expect(page.getByRole("menu")).toBeHidden();
    await button.press("Enter");
    await expect(item("Rename…")).toBeFocused();
    await keyboard.press("Enter");
    await expect(page.getByRole("textbox", { name: "Title" })).toBeFocused();
    await keyboard.press("Escape");
  });

  await test.step("tabs follow the arrow keys", async () => {
    await foyer.show("Servers");
    await foyer.button("Add server").first().click();
    await page.getByRole("tab", { selected: true }).press("ArrowLeft");
    await expect(page.getByRole("tab", { name: "Bundle", selected: true })).toBeFocused();
  });

  await test.step("a list wraps round, and leaves an input method its Enter", async () => {
    await keyboard.press("ControlOrMeta+K");
    const search = page.getByRole("combobox", { name: /^Find a command/ });
    const marked = page.getByRole("option", { selected: true });
    await search.fill("订单");
    await expect(marked).toContainText("每日订单报表");
    await search.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
    await keyboard.press("ArrowUp");
    await expect(marked).toHaveText("Ask providers for more models");
    await keyboard.press("ArrowDown");
    await keyboard.press("Enter");
    await expect(foyer.log).toContainText("Noted.");
  });
});
