// A third of a short test would go on starting Electron, so one process serves test after test. Each gets a new home, a
// new core and a new window, through the code that the app itself opens and quits with.
import { join } from "node:path";
import type { ElectronApplication, Page } from "@playwright/test";
import { REQUEST } from "../../electron/ipc/channels.ts";

/** With this flag each new window joins the renderer that `closeHome` keeps alive, and finds its code compiled. */
export const SHARE_RENDERER = "--process-per-site";

/** Quits in every way but the process's exit, and takes away the listeners that the window gave the process. */
export function closeHome(running: ElectronApplication): Promise<void> {
  return running.evaluate(
    async ({ app, clipboard, ipcMain, Menu, nativeTheme, powerMonitor, WebContentsView }, channel) => {
      if (!("keeper" in globalThis)) {
        const keeper = new WebContentsView();
        Object.assign(globalThis, { keeper });
        await keeper.webContents.loadURL("foyer://app/no-such-page");
      }
      const { exit } = app;
      await new Promise((resolve) => {
        app.exit = resolve;
        app.quit();
      });
      app.exit = exit;
      for (const event of ["window-all-closed", "will-quit", "second-instance"]) app.removeAllListeners(event);
      for (const event of ["uncaughtExceptionMonitor", "unhandledRejection"]) process.removeAllListeners(event);
      nativeTheme.removeAllListeners("updated");
      powerMonitor.removeAllListeners("resume");
      ipcMain.removeHandler(channel);
      Menu.setApplicationMenu(null);
      clipboard.clear();
    },
    REQUEST,
  );
}

/** After `closeHome`. Chromium's profile and the lock against a second launch stay those of the first home. */
export async function openHome(running: ElectronApplication, home: string, env: object): Promise<Page> {
  const opening = running.evaluate(
    ({ app }, given) => {
      Object.assign(process.env, given.env);
      process.getBuiltinModule("node:fs").mkdirSync(given.profile, { recursive: true });
      app.setPath("userData", given.profile);
      const { cache } = process.getBuiltinModule("node:module").createRequire(process.execPath);
      const chunk = Object.values(cache).find((it) => Object.hasOwn(it?.exports ?? {}, "openWindow"));
      if (!chunk) throw new Error("No chunk of the build exports openWindow.");
      return chunk.exports.openWindow(given.home);
    },
    { home, env, profile: join(home, "profile") },
  );
  const [page] = await Promise.all([running.waitForEvent("window"), opening]);
  return page;
}
