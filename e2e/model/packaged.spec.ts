import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";
import { fromRoot } from "../../scripts/paths.js";
import { writeTinyModel } from "./tiny-model.ts";

const run = promisify(execFile);
const [EXECUTABLE, RESOURCES] =
  process.platform === "darwin"
    ? ["Foyer.app/Contents/MacOS/Foyer", "Foyer.app/Contents/Resources"]
    : [process.platform === "win32" ? "Foyer.exe" : "foyer", "resources"];

let scratch = "";
test.afterEach(() => rmSync(scratch, { recursive: true, force: true }));

test("the unpacked build runs a GGUF file, and carries no CUDA or foreign engine", async () => {
  test.setTimeout(600_000);
  // Outside the checkout, so that the app cannot lean on its node_modules.
  scratch = mkdtempSync(join(tmpdir(), "foyer engine "));
  const release = join(scratch, "release");
  await run(process.execPath, [fromRoot("scripts/package.js"), "--dir", "--output", release]);
  const app = join(release, readdirSync(release).find((name) => /-unpacked$|^mac/.test(name)) ?? "");

  const engines = readdirSync(join(app, RESOURCES, "app.asar.unpacked/node_modules/@node-llama-cpp"));
  expect(engines.filter((name) => name.includes("cuda") || !name.includes(process.arch))).toEqual([]);

  // Its attention cache is over 1 GiB, as a real model's is.
  const model = join(scratch, "tiny.gguf");
  await writeTinyModel(model, ["Packaged", " and running"], { heads: 256 });
  const settings = { model: `local/${model}`, providers: { local: { type: "builtin", contextWindow: 33_000 } } };
  writeFileSync(join(scratch, "settings.json"), JSON.stringify(settings));
  const env = { ...process.env, FOYER_HOME: scratch, ELECTRON_RUN_AS_NODE: "1" };
  const cli = join(app, RESOURCES, "app.asar/dist/electron/cli.js");
  const { stdout } = await run(join(app, EXECUTABLE), [cli, "run", "Hello", "--json"], { cwd: scratch, env });
  expect(JSON.parse(stdout)).toMatchObject({ status: "done", text: "Packaged and running" });
});
