import { join } from "node:path";
import { BrowserWindow, Menu, nativeTheme, screen } from "electron";
import { STARTS_FOLDED } from "../ipc/channels.ts";
import { closeAllViews, mayNavigate } from "./app-frames.ts";
import { confineFrames } from "./confine-frames.ts";
import { APP_URL } from "./page-origin.ts";
import { placeWindow, SMALLEST } from "./placement.ts";
import type { WindowState } from "./window-file.ts";

/** `--chrome` in the page's tokens, so that nothing flashes before the first paint or during a resize. */
function backgroundColor(): string {
  return nativeTheme.shouldUseDarkColors ? "#111114" : "#f4f4f6";
}

/** Must run before the app is ready. The page sends Foyer's own menu once it has been drawn. */
export function skipDefaultMenu(): void {
  Menu.setApplicationMenu(null);
}

export function bringToFront(window: BrowserWindow): void {
  if (window.isDestroyed()) return;
  if (window.isMinimized()) window.restore();
  window.show();
}

export function createWindow({ theme, zoom, bounds, isMaximized, isSidebarFolded }: WindowState): BrowserWindow {
  nativeTheme.themeSource = theme;
  const displays = screen.getAllDisplays().map(({ workArea }) => workArea);
  const window = new BrowserWindow({
    title: "Foyer",
    ...placeWindow(bounds, screen.getPrimaryDisplay().workArea, displays),
    minWidth: SMALLEST.width,
    minHeight: SMALLEST.height,
    autoHideMenuBar: true,
    backgroundColor: backgroundColor(),
    webPreferences: {
      preload: join(import.meta.dirname, "preload.cjs"),
      additionalArguments: isSidebarFolded ? [STARTS_FOLDED] : [],
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      // Otherwise a view could take the keyboard from the composer, and read what is typed next.
      enableBlinkFeatures: "BlockingFocusWithoutUserActivation",
      zoomFactor: zoom,
    },
  });
  if (isMaximized) window.maximize();
  nativeTheme.on("updated", () => window.isDestroyed() || window.setBackgroundColor(backgroundColor()));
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
