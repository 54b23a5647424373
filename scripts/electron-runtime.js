import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { FALLBACK_VERSION, fallbackExecutable, installFallbackRuntime } from "./fallback-runtime.js";
import { cacheFolder } from "./paths.js";
import { notice } from "./terminal.js";

/**
 * @typedef {object} ElectronRuntime
 * @property {string} executable
 * @property {string[]} flags Chromium's flags for a window. Leave them out under ELECTRON_RUN_AS_NODE.
 * @property {boolean} isFallback
 */

const require = createRequire(import.meta.url);

/**
 * @param {string} executable
 * @param {boolean} isFallback
 * @returns {ElectronRuntime}
 */
function describe(executable, isFallback) {
  const flags = [];
  // The fallback comes without GL libraries, and Chromium's sandbox refuses to start as root.
  if (isFallback) flags.push("--disable-gpu");
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  return { executable, flags, isFallback };
}

/**
 * Finds Electron, installing it on first use: the official build, else an older one from conda-forge.
 * @returns {ElectronRuntime}
 */
export function electronRuntime() {
  const packageFolder = dirname(require.resolve("electron/package.json"));
  const official = () => describe(String(require("electron")), false);
  if (existsSync(join(packageFolder, "path.txt"))) return official();

  const { version } = require("electron/package.json");
  const failureRecord = join(cacheFolder, `electron-${version}-download-failed.log`);
  if (existsSync(failureRecord) && existsSync(fallbackExecutable)) return describe(fallbackExecutable, true);

  notice(`Downloading Electron ${version}.`);
  // The installer ignores the usual variables for a proxy unless it is told to use them.
  const env = { ELECTRON_GET_USE_PROXY: process.env.HTTPS_PROXY || process.env.https_proxy, ...process.env };
  const download = spawnSync(process.execPath, [join(packageFolder, "install.js")], { encoding: "utf8", env });
  if (download.status === 0) return official();

  const reason = download.stderr.trim().split("\n")[0];
  if (/EACCES|EPERM|EROFS|Permission denied/.test(download.stderr)) {
    throw new Error(`Electron cannot be put in ${packageFolder} (${reason}). Install Foyer in a folder of your own.`);
  }
  notice(`The download failed (${reason}). Falling back to Electron ${FALLBACK_VERSION} from conda-forge.`);
  if (!existsSync(fallbackExecutable)) installFallbackRuntime();
  writeFileSync(failureRecord, download.stderr);
  return describe(fallbackExecutable, true);
}
