import { join } from "node:path";
import { app, dialog, powerMonitor } from "electron";
import { messageOf } from "../shared/errors.ts";
import { LogFile } from "./core/diagnostics/log-file.ts";
import { checkWritable, foyerHome } from "./core/home.ts";
import { createHost, type Host } from "./core/host.ts";
import { forwardEvents } from "./ipc/forward-events.ts";
import { serveRequests } from "./ipc/router.ts";
import { registerAppScheme, serveApp } from "./shell/app-origin.ts";
import { keepSandboxedFramesWithParent } from "./shell/confine-frames.ts";
import { createDesktop } from "./shell/desktop.ts";
import { openLink } from "./shell/links.ts";
import { notifyInBackground } from "./shell/notifications.ts";
import { recordWindow } from "./shell/record-window.ts";
import { setSpellChecking } from "./shell/spelling.ts";
import { systemProxy } from "./shell/system-proxy.ts";
import { bringToFront, createWindow, skipDefaultMenu } from "./shell/window.ts";
import { WindowFile } from "./shell/window-file.ts";

function closeBeforeQuitting(host: Host): void {
  app.on("window-all-closed", () => app.quit());
  app.on("will-quit", (event) => {
    event.preventDefault();
    void host.close().finally(() => app.exit());
  });
}

async function start(home: string): Promise<void> {
  await app.whenReady();
  const windowFile = new WindowFile(app.getPath("userData"));
  setSpellChecking(windowFile.state.checksSpelling);
  serveApp();
  const window = createWindow(windowFile.state);
  const host = createHost({ home, frontEnd: "window", systemProxy, openLink });
  recordWindow(host.log, window.webContents);
  serveRequests(host, window.webContents, createDesktop(window, windowFile, host.events));
  forwardEvents(host.events, window.webContents);
  notifyInBackground(host, window);
  closeBeforeQuitting(host);
  app.on("second-instance", () => bringToFront(window));
  powerMonitor.on("resume", () => host.servers.check());
  // Servers wait for the page, so that they never slow the window's launch.
  window.webContents.once("did-stop-loading", () => host.goLive());
}

async function refuseToStart(error: unknown): Promise<void> {
  console.error(messageOf(error));
  new LogFile(home).write(`Foyer cannot start: ${messageOf(error)}`);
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
  keepSandboxedFramesWithParent();
  start(home).catch(refuseToStart);
} else {
  // The lock is refused too where it cannot be written, and then no other window is there to come forward.
  checkWritable(app.getPath("userData")).then(() => app.quit(), refuseToStart);
}
