import { once } from "node:events";
import { bundle } from "./bundle.js";
import { ensureDependencies } from "./dependencies.js";
import { spawnWindow } from "./launch.js";
import { fromRoot } from "./paths.js";
import { prepareWindow } from "./prepare-runtime.js";
import { targets } from "./targets.js";
import { notice, reportFailure, runScript } from "./terminal.js";

await runScript(async () => {
  ensureDependencies();
  const args = process.argv.slice(2);
  const runtime = prepareWindow(args);
  const nodeTargets = Object.entries(targets).filter(([name]) => name !== "renderer");
  const rebuild = () => bundle(nodeTargets.map(([name]) => name));
  await rebuild();

  const { createServer } = await import("vite");
  const server = await createServer({ configFile: fromRoot("vite.config.ts") });
  await server.listen();
  server.printUrls();

  const endWithWindow = (/** @type {number | null} */ code) => process.exit(code ?? 1);
  const open = () =>
    spawnWindow(runtime, { args, env: { FOYER_DEV_SERVER: server.resolvedUrls?.local[0] } }).on("exit", endWithWindow);
  let app = open();
  process.on("exit", () => app.kill());

  async function restartIfChanged() {
    if ((await rebuild()).length === 0) return;
    notice("Restarting Electron.");
    app.off("exit", endWithWindow).kill();
    await once(app, "exit");
    app = open();
  }

  // One at a time. After a burst of saves, the later turns find nothing changed.
  let queue = Promise.resolve();
  server.watcher.add(nodeTargets.flatMap(([, { sources }]) => sources.map((source) => fromRoot(source))));
  for (const event of ["change", "unlink"]) {
    server.watcher.on(event, () => {
      queue = queue.then(restartIfChanged).catch(reportFailure);
    });
  }
});
