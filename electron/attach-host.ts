import { app, type BrowserWindow, powerMonitor } from "electron";
import { createHost } from "./core/host.ts";
import { forwardEvents } from "./ipc/forward-events.ts";
import { createRouter, type Router } from "./ipc/router.ts";
import { createDesktop } from "./shell/desktop.ts";
import { openLink } from "./shell/links.ts";
import { notifyInBackground } from "./shell/notifications.ts";
import { recordWindow } from "./shell/record-window.ts";
import { systemProxy } from "./shell/system-proxy.ts";
import type { WindowFile } from "./shell/window-file.ts";

/** Opens the home behind a window. Servers start once `loaded` resolves, so that they never slow the launch. */
export function attachHost(
  home: string,
  window: BrowserWindow,
  windowFile: WindowFile,
  loaded: Promise<unknown>,
): Router {
  const host = createHost({ home, frontEnd: "window", systemProxy, openLink });
  recordWindow(host.log, window.webContents, loaded);
  forwardEvents(host.events, window.webContents);
  notifyInBackground(host, window);
  app.on("will-quit", (event) => {
    event.preventDefault();
    void host.close().finally(() => app.exit());
  });
  powerMonitor.on("resume", () => host.servers.check());
  void loaded.then(() => host.goLive());
  return createRouter(host, createDesktop(window, windowFile, host.events));
}
