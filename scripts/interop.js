import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { installPackages, isOnPath } from "./linux-packages.js";
import { cacheFolder } from "./paths.js";
import { runSetupCommand } from "./terminal.js";

const POSTGRES = "/usr/lib/postgresql";

/**
 * Provides PostgreSQL, uv, and a `node` that is new enough for the servers that `npx` fetches.
 * @param {string} electron
 * @returns {NodeJS.ProcessEnv}
 */
export function prepareInterop(electron) {
  const versions = existsSync(POSTGRES) ? readdirSync(POSTGRES) : [];
  if (!versions.some((version) => existsSync(join(POSTGRES, version, "bin/initdb"))))
    installPackages([["PostgreSQL", "postgresql"]]);
  const uv = join(cacheFolder, "uv");
  if (!isOnPath("uvx") && !existsSync(join(uv, "bin/uvx"))) {
    runSetupCommand("micromamba", ["create", "--yes", "--quiet", "--prefix", uv, "--channel", "conda-forge", "uv"]);
  }
  const shims = join(cacheFolder, "shims");
  mkdirSync(shims, { recursive: true });
  const quoted = `'${electron.replaceAll("'", "'\\''")}'`;
  writeFileSync(join(shims, "node"), `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${quoted} "$@"\n`, { mode: 0o755 });
  return { PATH: [shims, process.env.PATH, join(uv, "bin")].join(delimiter) };
}
