#!/usr/bin/env node
import { existsSync } from "node:fs";
import { electronRuntime } from "../scripts/electron-runtime.js";
import { spawnCommandLine, spawnWindow, standInFor } from "../scripts/launch.js";
import { fromRoot, root } from "../scripts/paths.js";
import { runScript } from "../scripts/terminal.js";

await runScript(async () => {
  if (!existsSync(fromRoot("dist/electron/cli.cjs"))) {
    throw new Error(`Foyer has not been built. Run \`npm run build\` in ${root}.`);
  }
  const args = process.argv.slice(2);
  if (args.length > 0) return standInFor(spawnCommandLine(electronRuntime(), args));
  const { prepareWindow } = await import("../scripts/prepare-runtime.js");
  standInFor(spawnWindow(prepareWindow()));
});
