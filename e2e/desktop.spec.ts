import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { electronRuntime } from "../scripts/electron-runtime.js";
import { root } from "../scripts/paths.js";
import { expect, type Foyer, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { recordOpenedLinks } from "./support/questions.ts";
import { stdioFixture } from "./support/servers.ts";

function menuItem({ app }: Foyer, id: string) {
  return app.evaluate(({ Menu }, wanted) => {
    const item = Menu.getApplicationMenu()?.getMenuItemById(wanted);
    return item && { enabled: item.enabled, checked: item.checked, accelerator: item.accelerator };
  }, id);
}

async function chooseFromMenu(foyer: Foyer, id: string) {
  await expect.poll(() => menuItem(foyer, id)).toMatchObject({ enabled: true });
  await foyer.app.evaluate(({ Menu }, wanted) => Menu.getApplicationMenu()?.getMenuItemById(wanted)?.click(), id);
}

function windowState({ app }: Foyer) {
  return app.evaluate(({ BrowserWindow }) => {
    const [window] = BrowserWindow.getAllWindows();
    const zoom = Math.round(window.webContents.getZoomFactor() * 100);
    return { ...window.getBounds(), zoom, background: window.getBackgroundColor(), isVisible: window.isVisible() };
  });
}

/** A native menu is out of Playwright's reach, so it is caught as it would open. */
async function catchContextMenus({ app }: Foyer) {
  const menus = await app.evaluateHandle(({ Menu }) => {
    const opened: Electron.Menu[] = [];
    Menu.prototype.popup = function (this: Electron.Menu) {
      opened.unshift(this);
    };
    return opened;
  });
  return {
    labels: () => menus.evaluate(([menu]) => menu?.items.map(({ label }) => label).filter(Boolean)),
    choose: (label) => menus.evaluate(([menu], wanted) => menu.items.find((it) => it.label === wanted)?.click(), label),
  };
}

test("menus, context menus and a narrow window", async ({ foyer, model }) => {
  const address = "http://127.0.0.1/report?a=1&b=2";
  model.push({ calls: [{ name: "box__media", arguments: {} }] }, { text: `See [the report](${address}).` });
  await foyer.launch({ servers: { box: stdioFixture("modern") }, settings: model.settings });
  const { app, page } = foyer;
  const context = await catchContextMenus(foyer);
  const sidebar = page.getByRole("navigation");

  await test.step("the menu follows what applies", async () => {
    await expect.poll(() => menuItem(foyer, "chat.stop")).toMatchObject({ enabled: false, accelerator: "CmdOrCtrl+." });
    await foyer.send("Show the media");
    await chooseFromMenu(foyer, "go.waiting");
    await expect(foyer.card("box", "media")).toBeFocused();
    await expect.poll(() => menuItem(foyer, "chat.stop")).toMatchObject({ enabled: true });
  });

  await test.step("at 480 pixels the sidebar is a drawer, and every view fits", async () => {
    await foyer.resize(480, 640);
    await expect(sidebar).toBeHidden();
    await audit(foyer, "narrow approval");
    await foyer.button("Allow once").click();
    await foyer.answered("the report");
    await foyer.button("Sidebar").click();
    await expect(sidebar.getByRole("button").first()).toBeFocused();
    await page.keyboard.press("Escape");
    await expect(foyer.composer).toBeFocused();
    await foyer.button("Sidebar").click();
    await foyer.show("Servers");
    await expect(sidebar).toBeHidden();
    await audit(foyer, "narrow servers");
    await chooseFromMenu(foyer, "go.settings");
    await expect(page.getByLabel("Theme")).toHaveValue("system");
    await audit(foyer, "narrow settings");
    await foyer.resize(900, 700);
    await expect(sidebar).toBeVisible();
  });

  await test.step("reduced motion and forced colours", async () => {
    await page.emulateMedia({ reducedMotion: "reduce", forcedColors: "active" });
    await expect(sidebar.locator("[aria-current=true]")).toHaveCSS("outline-style", "solid");
    await chooseFromMenu(foyer, "go.composer");
    await expect(foyer.log.locator(".chevron").first()).toHaveCSS("transition-duration", "0s");
    await page.emulateMedia({ reducedMotion: null, forcedColors: null });
  });

  await test.step("a link shows where it leads, and an image is copied", async () => {
    const opened = await recordOpenedLinks(foyer);
    await foyer.log.getByRole("link").last().click({ button: "right" });
    await expect
      .poll(context.labels)
      .toEqual([address.replace("&", "&&"), "Open link to 127.0.0.1", "Copy link address"]);
    await context.choose("Open link to 127.0.0.1");
    expect(await opened()).toEqual([address]);

    await foyer.callLine("media").click();
    await foyer.log.locator("img").first().click({ button: "right" });
    await expect.poll(context.labels).toEqual(["Copy image", "Save image as…"]);
    await context.choose("Copy image");
    const copied = () => app.evaluate(({ clipboard }) => clipboard.has("image/png"));
    await expect.poll(copied).toBe(true);
  });

  await test.step("spelling is off until the person has agreed to the download", async () => {
    expect(await app.evaluate(({ session }) => session.defaultSession.getSpellCheckerLanguages())).toEqual([]);
    // Setting a language is what would download.
    const languages = await app.evaluateHandle(({ session }) => {
      const asked: string[] = [];
      session.defaultSession.setSpellCheckerLanguages = (wanted) => void asked.push(...wanted);
      return asked;
    });
    await foyer.composer.fill("teh");
    await foyer.composer.click({ button: "right" });
    await expect.poll(context.labels).toEqual(["Cut", "Copy", "Paste", "Select All", "Check spelling"]);
    await context.choose("Check spelling");
    await expect(page.getByRole("alertdialog")).toContainText("downloads a dictionary");
    expect(await languages.jsonValue()).toEqual([]);
    await foyer.button("Download and turn on").click();
    await expect.poll(() => languages.jsonValue()).not.toEqual([]);

    await foyer.composer.selectText();
    await app.evaluate(({ BrowserWindow }) => {
      const target = { misspelledWord: "teh", dictionarySuggestions: ["the"], linkURL: "" };
      BrowserWindow.getAllWindows()[0].webContents.emit("context-menu", {}, target);
    });
    expect(await context.labels()).toEqual(["the", "Add to dictionary"]);
  });
});

test("the window comes back as it was left, and a second launch shows it", async ({ foyer, model }) => {
  const bounds = { x: 140, y: 90, width: 900, height: 620 };
  const file = join(foyer.home, "profile", "window.json");
  await foyer.launch({ settings: model.settings });
  await foyer.app.evaluate(({ BrowserWindow }, wanted) => BrowserWindow.getAllWindows()[0].setBounds(wanted), bounds);
  await foyer.page.keyboard.press("ControlOrMeta+=");
  await foyer.page.keyboard.press("ControlOrMeta+B");
  await chooseFromMenu(foyer, "theme.dark");
  await expect.poll(() => menuItem(foyer, "theme.dark")).toMatchObject({ checked: true });
  await foyer.quit();

  await foyer.launch();
  expect(await windowState(foyer)).toEqual({ ...bounds, zoom: 110, background: "#111114", isVisible: true });
  await foyer.page.emulateMedia({ colorScheme: null });
  await expect(foyer.page.locator("body")).toHaveCSS("background-color", "rgb(17, 17, 20)");
  await expect(foyer.page.getByRole("navigation")).toBeHidden();
  expect(await foyer.page.evaluate(() => window.foyer.startsFolded)).toBe(true);

  await foyer.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].hide());
  const { executable, flags } = electronRuntime();
  const second = spawn(executable, [...flags, root], {
    env: { ...process.env, FOYER_HOME: foyer.home },
    stdio: "ignore",
  });
  expect(await once(second, "exit")).toEqual([0, null]);
  await expect.poll(() => windowState(foyer)).toMatchObject({ isVisible: true });
  await foyer.quit();

  const saved = JSON.parse(readFileSync(file, "utf8"));
  writeFileSync(file, JSON.stringify({ ...saved, theme: "sepia", bounds: { ...bounds, x: 9_000 } }));
  await foyer.launch();
  const { width } = await foyer.app.evaluate(({ screen }) => screen.getPrimaryDisplay().workArea);
  expect(await windowState(foyer)).toMatchObject({ x: (width - 900) / 2, width: 900, zoom: 110 });
  await expect.poll(() => menuItem(foyer, "theme.system")).toMatchObject({ checked: true });
});
