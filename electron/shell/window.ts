import { join } from "node:path";
import { BrowserWindow, Menu, nativeTheme } from "electron";
import { APP_URL } from "./app-origin.ts";
import { confineFrames } from "./confine-frames.ts";
import { closeAllViews, mayNavigate } from "./view-origin.ts";

function installMenu(): void {
  const first = process.platform === "darwin" ? "appMenu" : "fileMenu";
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([{ role: first }, { role: "editMenu" }, { role: "viewMenu" }, { role: "windowMenu" }]),
  );
}

export function createWindow(): BrowserWindow {
  installMenu();
  const window = new BrowserWindow({
    title: "Foyer",
    width: 1120,
    height: 780,
    minWidth: 640,
    minHeight: 480,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? "#111114" : "#f4f4f6",
    webPreferences: {
      preload: join(import.meta.dirname, "preload.cjs"),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      // Otherwise a view could take the keyboard from the composer, and read what is typed next.
      enableBlinkFeatures: "BlockingFocusWithoutUserActivation",
      spellcheck: false,
    },
  });
  const page = window.webContents;
  page.setWindowOpenHandler(() => ({ action: "deny" }));
  // WebRTC is not covered by the content security policy.
  page.setWebRTCIPHandlingPolicy("disable_non_proxied_udp");
  void confineFrames(page);
  page.on("will-frame-navigate", (event) => {
    const { isMainFrame, frame, url } = event;
    if (!(isMainFrame ? url === APP_URL : frame && mayNavigate(frame, url))) event.preventDefault();
  });
  // A page that is reloaded has no chance to close its views.
  page.on("did-navigate", closeAllViews);
  // The turn runs in this process, so a new page picks it up where it is.
  page.on("render-process-gone", (_event, { reason }) => {
    if (reason === "clean-exit" || reason === "launch-failed") return;
    // Reloading within this event would crash the main process too.
    setImmediate(() => window.isDestroyed() || page.reload());
  });
  void window.loadURL(APP_URL);
  return window;
}
