import { bundle } from "./bundle.js";
import { ensureDependencies } from "./dependencies.js";
import { spawnWindow, standInFor } from "./launch.js";
import { prepareWindow } from "./prepare-runtime.js";
import { runScript } from "./terminal.js";

await runScript(async () => {
  ensureDependencies();
  await bundle();
  const args = process.argv.slice(2);
  standInFor(spawnWindow(prepareWindow(args), { args }));
});
