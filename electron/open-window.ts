import { app } from "electron";
import { serveRequests } from "./ipc/serve-requests.ts";
import { scriptServed } from "./shell/page-origin.ts";
import { setSpellChecking } from "./shell/spelling.ts";
import { bringToFront, createWindow } from "./shell/window.ts";
import { WindowFile } from "./shell/window-file.ts";

/** Opens the window, and then the home behind it. The app quits with it. */
export async function openWindow(home: string): Promise<void> {
  const windowFile = new WindowFile(app.getPath("userData"));
  setSpellChecking(windowFile.state.checksSpelling);
  const window = createWindow(windowFile.state);
  app.on("window-all-closed", () => app.quit());
  app.on("second-instance", () => bringToFront(window));
  const loaded = new Promise((resolve) => window.webContents.once("did-stop-loading", () => resolve(undefined)));
  // Any earlier, loading the core would hold up the page's files. From then on the page is busy with its script.
  const router = Promise.race([scriptServed(), loaded])
    .then(() => import("./attach-host.ts"))
    .then(({ attachHost }) => attachHost(home, window, windowFile, loaded));
  serveRequests(window.webContents, router);
  await router;
}
