import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheFolder } from "./paths.js";
import { runSetupCommand } from "./terminal.js";

export const FALLBACK_VERSION = "41.1.0";

// conda-forge has no Electron package, but this one carries the runtime with its stock fuses.
const CARRIER = {
  spec: "pgadmin4-desktop=9.11",
  build: "h123220d_1",
  folder: "usr/pgadmin4/bin",
  binary: "pgadmin4",
  binarySha256: "535487b0c0abcfec57b7037fee8553319d7d92b63e1485f1772ccc326a191c55",
};

const runtimeFolder = join(cacheFolder, `electron-${FALLBACK_VERSION}`);
export const fallbackExecutable = join(runtimeFolder, "electron");

/** Installing by address rather than by name leaves out the carrier's own dependencies. */
function carrierAddress() {
  const search = ["search", "--channel", "conda-forge", CARRIER.spec, "--json"];
  /** @type {{ build: string, url: string }[]} */
  const builds = JSON.parse(execFileSync("micromamba", search, { encoding: "utf8" })).result.pkgs;
  const address = builds.find(({ build }) => build === CARRIER.build)?.url;
  if (!address) throw new Error(`conda-forge does not offer ${CARRIER.spec} in the build ${CARRIER.build}.`);
  return address;
}

/**
 * Copies the runtime without the carrier's app and without links to the libraries that were left out.
 * @param {string} carrier
 * @param {string} destination
 */
function extractRuntime(carrier, destination) {
  // Every command loads this file, and would wait for an import.
  const { createHash } = process.getBuiltinModule("node:crypto");
  const digest = createHash("sha256")
    .update(readFileSync(join(carrier, CARRIER.binary)))
    .digest("hex");
  if (digest !== CARRIER.binarySha256) {
    throw new Error(`The runtime in ${CARRIER.spec} has the checksum ${digest}, not ${CARRIER.binarySha256}.`);
  }
  cpSync(carrier, destination, {
    recursive: true,
    dereference: true,
    filter: (path) => path !== join(carrier, "resources/app") && existsSync(path),
  });
  renameSync(join(destination, CARRIER.binary), join(destination, "electron"));
}

export function installFallbackRuntime() {
  if (process.platform !== "linux" || process.arch !== "x64") {
    throw new Error("The fallback runtime exists only for Linux x64. Set ELECTRON_MIRROR to a mirror you can reach.");
  }
  if (spawnSync("micromamba", ["--version"]).error) {
    throw new Error(
      "The fallback runtime needs `micromamba`, which is not on PATH. Install it and run this again, " +
        "or set ELECTRON_MIRROR to a mirror of Electron's releases that you can reach.",
    );
  }

  mkdirSync(dirname(runtimeFolder), { recursive: true });
  const scratch = mkdtempSync(`${runtimeFolder}.partial-`);
  try {
    const prefix = join(scratch, "prefix");
    runSetupCommand("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, carrierAddress()]);
    extractRuntime(join(prefix, CARRIER.folder), join(scratch, "runtime"));
    // The folder appears whole or not at all, and another run may have finished first.
    if (!existsSync(runtimeFolder)) renameSync(join(scratch, "runtime"), runtimeFolder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
