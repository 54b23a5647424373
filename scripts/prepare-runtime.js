import { electronRuntime } from "./electron-runtime.js";
import { FALLBACK_VERSION } from "./fallback-runtime.js";
import { ensureLinuxPackages } from "./linux-packages.js";
import { notice } from "./terminal.js";

/** Makes Electron runnable on this machine, and says so when it is not the official build. */
export function prepareRuntime({ forTests = false } = {}) {
  const runtime = electronRuntime();
  if (runtime.isFallback) {
    notice(`Using the fallback Electron ${FALLBACK_VERSION}. \`npx install-electron\` retries the official download.`);
  }
  ensureLinuxPackages(runtime.executable, { forTests });
  return runtime;
}

/**
 * As `prepareRuntime`, for a window on the user's own display. Without one Electron would only crash.
 * @param {string[]} [args] Electron's arguments, which may choose a platform that needs no display.
 */
export function prepareWindow(args = []) {
  const runtime = prepareRuntime();
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  const choosesPlatform = args.some((arg) => arg.startsWith("--ozone-platform="));
  if (process.platform === "linux" && !DISPLAY && !WAYLAND_DISPLAY && !choosesPlatform) {
    throw new Error(
      "The window needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set. Run this from a desktop or " +
        "under `xvfb-run`. The commands in `foyer --help` need no display.",
    );
  }
  return runtime;
}
