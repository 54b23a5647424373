import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { ensureDependencies } from "./dependencies.js";
import { spawnWindow } from "./launch.js";
import { fromRoot } from "./paths.js";
import { prepareWindow } from "./prepare-runtime.js";
import { appTargets } from "./targets.js";
import { notice, reportFailure, runScript } from "./terminal.js";

/**
 * Builds in a process of its own: a build sets NODE_ENV to production, which would turn hot reloading off in this one.
 * @param {string[]} names
 * @returns {Promise<boolean>} Whether the main process's code has changed.
 */
async function build(names) {
  const builtAt = () => statSync(fromRoot("dist/electron/main.cjs"), { throwIfNoEntry: false })?.mtimeMs;
  const before = builtAt();
  const env = { ...process.env, NODE_ENV: "production" };
  const child = spawn(process.execPath, [fromRoot("scripts/build.js"), ...names], { stdio: "inherit", env });
  const [code] = await once(child, "exit");
  if (code !== 0) throw new Error("The build failed.");
  return builtAt() !== before;
}

await runScript(async () => {
  ensureDependencies();
  const args = process.argv.slice(2);
  const runtime = prepareWindow(args);
  const nodeTargets = Object.entries(appTargets).filter(([name]) => name !== "renderer");
  const rebuild = () => build(nodeTargets.map(([name]) => name));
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
    if (!(await rebuild())) return;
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
