import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { app, dialog } from "electron";
import { messageOf } from "../shared/errors.ts";
import { saveCodeCache } from "./code-cache.ts";
import { checkWritable, foyerHome } from "./core/api/startup.ts";
import { chooseChromiumFeatures } from "./shell/chromium-features.ts";
import { hearOpenedBundles } from "./shell/opened-bundles.ts";
import { registerAppScheme, serveApp } from "./shell/page-origin.ts";
import { skipDefaultMenu } from "./shell/window.ts";

const SETTLED_AFTER_MS = 500;

async function start(home: string): Promise<void> {
  hearOpenedBundles();
  // Not imported statically, so that it keeps its name in the build, where tests call it for one home after another.
  const [{ openWindow }] = await Promise.all([import("./open-window.ts"), app.whenReady()]);
  serveApp();
  await openWindow(home);
  // For what is loaded later, and for a window that is never quiet.
  app.prependListener("will-quit", saveCodeCache);
  await sleep(SETTLED_AFTER_MS);
  const { collectGarbage, untilQuiet } = await import("./shell/collect-garbage.ts");
  await untilQuiet();
  // Before the collection, which drops the start's code.
  saveCodeCache();
  collectGarbage();
}

async function refuseToStart(error: unknown): Promise<void> {
  console.error(messageOf(error));
  // The core may be the very thing that does not load.
  await import("./core/api/api.ts")
    .then(({ LogFile }) => new LogFile(home).write(`Foyer cannot start: ${messageOf(error)}`))
    .catch(() => {});
  // Before this, Linux shows no box.
  await app.whenReady();
  dialog.showErrorBox("Foyer cannot start", messageOf(error));
  app.exit(1);
}

const home = foyerHome();
app.setPath("userData", join(home, "profile"));
if (app.requestSingleInstanceLock()) {
  skipDefaultMenu();
  // Windows shows notifications under the id that the installer gave the shortcut.
  if (process.platform === "win32" && app.isPackaged) app.setAppUserModelId("app.foyer.desktop");
  registerAppScheme();
  chooseChromiumFeatures();
  start(home).catch(refuseToStart);
} else {
  // The lock is refused too where it cannot be written, and then no other window is there to come forward.
  checkWritable(app.getPath("userData")).then(() => app.quit(), refuseToStart);
}
