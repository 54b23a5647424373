import { electronRuntime } from "./electron-runtime.js";
import { FALLBACK_VERSION } from "./fallback-runtime.js";
import { ensureLinuxPackages } from "./linux-packages.js";
import { notice } from "./terminal.js";

/** Makes Electron runnable on this machine, and says so when it is not the official build. */
export function prepareRuntime({ virtualDisplay = false } = {}) {
  const runtime = electronRuntime();
  if (runtime.isFallback) {
    notice(`Using the fallback Electron ${FALLBACK_VERSION}. \`npx install-electron\` retries the official download.`);
  }
  ensureLinuxPackages(runtime.executable, { virtualDisplay });
  return runtime;
}
