import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { root } from "../../scripts/paths.js";
import { expect, test } from "../support/app.ts";
import { investigateSamples, openWindow, runCommand } from "../support/installed.ts";

// What `npm run` tells its scripts about this checkout must not reach the other install.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_|global_)?prefix)/.test(name)),
);

function npm(cwd, ...args) {
  return runCommand({ command: "npm", cwd, env }, ...args);
}

const SOURCES = {
  "the packed tarball": async (folder) => {
    await npm(root, "pack", "--pack-destination", folder);
    return join(folder, `foyer-${manifest.version}.tgz`);
  },
  // Only what is committed is installed.
  "a git URL": () => `git+${pathToFileURL(root)}`,
};

for (const [name, source] of Object.entries(SOURCES)) {
  test(`installed from ${name}, foyer opens the window and completes approved calls`, async ({
    foyer,
    model,
    afterwards,
  }) => {
    const prefix = foyer.file("global prefix");
    mkdirSync(prefix);
    const from = await source(foyer.scratch);
    await npm(foyer.scratch, "install", "--global", "--prefix", prefix, "--no-audit", "--prefer-offline", from);
    foyer.writeSettings(model.settings);
    const installed = {
      command: join(prefix, process.platform === "win32" ? "foyer.cmd" : "bin/foyer"),
      cwd: foyer.scratch,
      env: { ...env, DISPLAY: process.env.DISPLAY, FOYER_HOME: foyer.home },
    };

    // The first command fetches Electron, and must keep quiet about it on stdout.
    expect(JSON.parse(await runCommand(installed, "chats", "--json"))).toEqual([]);
    const { page, quit } = await openWindow(installed);
    afterwards(quit);
    await investigateSamples(page, model);
    await quit();
    const calls = JSON.parse(await runCommand(installed, "audit", "--json"));
    expect(calls.map(({ status }) => status)).toEqual(["succeeded", "succeeded", "succeeded"]);
  });
}
