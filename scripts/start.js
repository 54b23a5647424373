import { bundle } from "./bundle.js";
import { ensureDependencies } from "./dependencies.js";
import { spawnWindow, standInFor } from "./launch.js";
import { prepareRuntime } from "./prepare-runtime.js";
import { runScript } from "./terminal.js";

await runScript(async () => {
  ensureDependencies();
  await bundle();
  standInFor(spawnWindow(prepareRuntime(), { args: process.argv.slice(2) }));
});
