import { join } from "node:path";
import { app, dialog, powerMonitor } from "electron";
import { messageOf } from "../shared/errors.ts";
import { foyerHome } from "./core/home.ts";
import { createHost, type Host } from "./core/host.ts";
import { forwardEvents } from "./ipc/forward-events.ts";
import { serveRequests } from "./ipc/router.ts";
import { registerAppScheme, serveApp } from "./shell/app-origin.ts";
import { keepSandboxedFramesWithParent } from "./shell/confine-frames.ts";
import { openLink } from "./shell/links.ts";
import { notifyInBackground } from "./shell/notifications.ts";
import { systemProxy } from "./shell/system-proxy.ts";
import { createWindow } from "./shell/window.ts";

function closeBeforeQuitting(host: Host): void {
  app.on("window-all-closed", () => app.quit());
  app.on("will-quit", (event) => {
    event.preventDefault();
    void host.close().finally(() => app.exit());
  });
}

async function start(home: string): Promise<void> {
  await app.whenReady();
  serveApp();
  const window = createWindow();
  const host = createHost({ home, frontEnd: "window", systemProxy, openLink });
  serveRequests(host, window.webContents);
  forwardEvents(host.events, window.webContents);
  notifyInBackground(host, window);
  closeBeforeQuitting(host);
  app.on("second-instance", () => window.show());
  powerMonitor.on("resume", () => host.servers.check());
  // Servers wait for the page, so that they never slow the window's launch.
  window.webContents.once("did-stop-loading", () => host.goLive());
}

const home = foyerHome();
app.setPath("userData", join(home, "profile"));
if (app.requestSingleInstanceLock()) {
  registerAppScheme();
  keepSandboxedFramesWithParent();
  start(home).catch((error) => {
    console.error(messageOf(error));
    dialog.showErrorBox("Foyer cannot start", messageOf(error));
    app.exit(1);
  });
} else {
  app.quit();
}
