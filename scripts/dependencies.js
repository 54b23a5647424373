import { existsSync, readFileSync } from "node:fs";
import { fromRoot, root } from "./paths.js";
import { notice, runSetupCommand } from "./terminal.js";

/**
 * @param {string} lockfile
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, "utf8")).packages : {};
}

/** Runs `npm ci` unless npm's own record of node_modules already agrees with the lockfile. */
export function ensureDependencies() {
  const installed = packagesIn(fromRoot("node_modules/.package-lock.json"));
  const isCurrent = Object.entries(packagesIn(fromRoot("package-lock.json"))).every(([path, wanted]) => {
    const found = installed[path];
    return found ? found.version === wanted.version : path === "" || wanted.optional;
  });
  if (isCurrent) return;

  notice("Installing dependencies.");
  // Engine warnings are noise here: the packages that ask for a newer Node run on Electron's.
  runSetupCommand("npm", ["ci", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error"], {
    cwd: root,
    shell: process.platform === "win32",
  });
}
