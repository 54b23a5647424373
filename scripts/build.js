import { bundle } from "./bundle.js";
import { ensureDependencies } from "./dependencies.js";
import { runScript } from "./terminal.js";

await runScript(async () => {
  const names = process.argv.slice(2);
  ensureDependencies();
  await bundle(names.length > 0 ? names : undefined);
});
