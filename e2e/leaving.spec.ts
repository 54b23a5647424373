import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { electronRuntime } from "../scripts/electron-runtime.js";
import { root } from "../scripts/paths.js";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { fixtureEntry } from "./support/servers.ts";

test("all chats leave through a folder, and come into a new home with their project", async ({ foyer, model }) => {
  const folder = foyer.file("all");
  async function choose(command: string) {
    await foyer.page.keyboard.press("ControlOrMeta+K");
    await foyer.page.getByRole("combobox").fill(command);
    await foyer.page.getByRole("option", { name: command }).click();
  }
  async function through(command: string) {
    await foyer.chooseFile(folder);
    await choose(command);
    await foyer.button("Choose a folder…").click();
    return foyer.page.getByRole("dialog");
  }
  writeFileSync(join(foyer.home, "projects.json"), JSON.stringify({ projects: { shop: { servers: [] } } }));
  model.push({ text: "A walrus answers." });
  await foyer.launch({ settings: model.settings });
  await choose("New chat in shop");
  await foyer.send("Notes");
  await foyer.answered("A walrus answers.");
  await expect(await through("Export all chats…")).toContainText("Exported 1 chat");
  expect(readdirSync(folder)).toEqual([expect.stringMatching(/^Notes-/)]);
  await foyer.quit();

  for (const name of readdirSync(foyer.home)) rmSync(join(foyer.home, name), { recursive: true });
  writeFileSync(join(folder, "other.json"), "[]");
  await foyer.launch({ settings: model.settings });
  await expect(await through("Import a folder of chats…")).toContainText(
    /Added 1 chat.*"shop".*other\.json: It is not a chat/,
  );
  await audit(foyer, "import folder");
  await foyer.button("Done").click();
  await foyer.button(/^Notes/).click();
  await expect(foyer.log).toContainText("A walrus answers.");
});

test("in the tray Foyer runs jobs with its window closed, comes back by every way, and quits", async ({
  foyer,
  model,
}) => {
  const job = { prompt: "Write.", schedule: "0 * * * *" };
  writeFileSync(join(foyer.home, "jobs.json"), JSON.stringify({ jobs: { digest: job } }));
  model.push({ calls: [{ name: "box__write_note", arguments: { text: "Hello" } }] });
  await foyer.launch({ isAlone: true, settings: model.settings, servers: { box: fixtureEntry("modern") } });
  // A virtual display has no tray and no notification service in which to click.
  const desktop = await foyer.app.evaluateHandle(({ BrowserWindow, Notification, Tray }) => {
    const desktop = { window: BrowserWindow.getAllWindows()[0], trays: [], notifications: [] };
    const { setContextMenu } = Tray.prototype;
    Tray.prototype.setContextMenu = function (menu) {
      desktop.trays.push({ tray: this, choose: (name) => menu.items.find(({ label }) => label === name).click() });
      setContextMenu.call(this, menu);
    };
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      desktop.notifications.push(this);
    };
    return desktop;
  });
  const trays = () => desktop.evaluate(({ trays }) => trays.filter(({ tray }) => !tray.isDestroyed()).length);
  const isShown = () => desktop.evaluate(({ window }) => window.isVisible());
  async function close() {
    await expect.poll(isShown).toBe(true);
    await desktop.evaluate(({ window }) => window.close());
    await expect.poll(isShown).toBe(false);
  }
  await foyer.show("Settings");
  const choice = foyer.page.getByRole("switch", { name: /^Stay in the/ });
  await expect(choice).not.toBeChecked();
  for (const count of [1, 0, 1]) {
    await choice.click();
    await expect.poll(trays).toBe(count);
  }

  await audit(foyer, "settings tray");
  await close();
  await foyer.app.evaluate(({ powerMonitor }) => {
    const { now } = Date;
    Date.now = () => now() + 3_600_000;
    powerMonitor.emit("resume");
  });
  await expect.poll(() => desktop.evaluate(({ notifications }) => notifications.length)).toBeGreaterThan(0);
  await desktop.evaluate(({ notifications }) => notifications[0].emit("click"));
  await expect(foyer.approval).toContainText("Hello");

  await close();
  const { executable, flags } = electronRuntime();
  const env = { ...process.env, FOYER_HOME: foyer.home };
  await once(spawn(executable, [...flags, root], { env, stdio: "ignore" }), "exit");
  await close();
  await desktop.evaluate(({ trays }) => trays.at(-1).choose("Open Foyer"));
  await close();
  const exited = once(foyer.app.process(), "exit");
  await desktop.evaluate(({ trays }) => void setImmediate(() => trays.at(-1).choose("Quit Foyer")));
  expect(await exited).toEqual([0, null]);

  await foyer.launch();
  await foyer.show("Settings");
  await expect(foyer.page.getByRole("switch", { name: /^Stay in the/ })).toBeChecked();
  const isKept = await foyer.app.evaluate(({ BrowserWindow }) => {
    const [window] = BrowserWindow.getAllWindows();
    window.close();
    return !window.isDestroyed() && !window.isVisible();
  });
  expect(isKept).toBe(true);
});
