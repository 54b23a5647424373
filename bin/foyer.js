#!/usr/bin/env node
import { existsSync } from "node:fs";
import { electronRuntime } from "../scripts/electron-runtime.js";
import { spawnCommandLine, spawnWindow, standInFor } from "../scripts/launch.js";
import { fromRoot, root } from "../scripts/paths.js";
import { prepareWindow } from "../scripts/prepare-runtime.js";
import { runScript } from "../scripts/terminal.js";

await runScript(() => {
  if (!existsSync(fromRoot("dist/electron/cli.js"))) {
    throw new Error(`Foyer has not been built. Run \`npm run build\` in ${root}.`);
  }
  const args = process.argv.slice(2);
  standInFor(args.length === 0 ? spawnWindow(prepareWindow()) : spawnCommandLine(electronRuntime(), args));
});
