import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { notice, runSetupCommand } from "./terminal.js";

// Each library or program, and the Debian package that holds it. Newer releases add `t64` to some names.
const LIBRARIES = {
  "libgtk-3.so.0": "libgtk-3-0t64 | libgtk-3-0",
  "libnss3.so": "libnss3",
  "libasound.so.2": "libasound2t64 | libasound2",
  "libgbm.so.1": "libgbm1",
};
const TEST_PROGRAMS = {
  "xvfb-run": "xvfb",
  xauth: "xauth",
  "gnome-keyring-daemon": "gnome-keyring",
  "dbus-daemon": "dbus",
  "dbus-send": "dbus",
  ps: "procps",
  script: "bsdutils",
  openssl: "openssl",
  bwrap: "bubblewrap",
  socat: "socat",
  rg: "ripgrep",
};
// Wanted on a bare machine, but no reason to stop on one that has everything else.
const EXTRAS = ["libxss1", "fonts-liberation", "fonts-noto-color-emoji"];

/** @param {string} program */
export function isOnPath(program) {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/**
 * Installs what Electron lacks when running as root; otherwise throws with the command that would.
 * @param {string} executable
 * @param {{ forTests: boolean }} needs
 */
export function ensureLinuxPackages(executable, { forTests }) {
  if (process.platform !== "linux") return;
  const linked = spawnSync("ldd", [executable], { encoding: "utf8" }).stdout ?? "";
  const missing = [
    ...Object.entries(LIBRARIES).filter(([library]) => linked.includes(`${library} => not found`)),
    ...Object.entries(forTests ? TEST_PROGRAMS : {}).filter(([program]) => !isOnPath(program)),
  ];
  if (missing.length > 0) installPackages(missing, EXTRAS);
}

/**
 * @param {[string, string][]} missing What is lacking, and the Debian package that holds it.
 * @param {string[]} [extras]
 */
export function installPackages(missing, extras = []) {
  const problem = `This machine lacks ${missing.map(([name]) => name).join(", ")}.`;
  if (!isOnPath("apt-get")) throw new Error(`${problem} Install them with its package manager and run this again.`);
  const packages = [...missing.map(([, name]) => name), ...extras].join(", ");
  if (process.getuid?.() !== 0) {
    throw new Error(`${problem} Install them with:\n\n  sudo apt-get update && sudo apt-get satisfy "${packages}"\n`);
  }

  notice(`${problem} Installing them.`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  runSetupCommand("apt-get", ["update", "-qq"], { env });
  runSetupCommand("apt-get", ["satisfy", "-qq", "--no-install-recommends", packages], { env });
}
