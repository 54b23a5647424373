import { spawn } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { scratchHome } from "../e2e/support/host.ts";
import { platformArguments } from "../e2e/support/platform.ts";
import { consoleCopyOf } from "./console-copy.js";
import { fromRoot } from "./paths.js";

const LAUNCH = JSON.stringify(new URL("launch.js", import.meta.url).href);

test("the console copy of a Windows program differs in its subsystem alone, and is made once", () => {
  const home = scratchHome();
  // A real GUI program, which comes with electron-builder.
  const original = readFileSync(fromRoot("node_modules/electron-winstaller/vendor/StubExecutable.exe"));
  home.write("electron.exe", original);
  const copy = consoleCopyOf(join(home.path, "electron.exe"));
  const bytes = readFileSync(copy);
  const changed = [...bytes.keys()].filter((at) => bytes[at] !== original[at]);
  expect(changed.map((at) => [original[at], bytes[at]])).toEqual([[2, 3]]);
  const { ino } = statSync(copy);
  expect(statSync(consoleCopyOf(join(home.path, "electron.exe"))).ino).toBe(ino);
  home.write("other.exe", "x".repeat(60).padEnd(200, "\0"));
  expect(() => consoleCopyOf(join(home.path, "other.exe"))).toThrow("not a Windows program");
});

test("the packaged command names that copy", () => {
  expect(readFileSync(fromRoot("build/bin/foyer.cmd"), "utf8")).toMatch(/Foyer-console\.exe" .*cli\.cjs/);
});

test.each([
  ["win32", "the copy\n"],
  ["linux", "SIGINT\n"],
])("on %s the launcher's child says %j after Ctrl-C", async (platform, said) => {
  const { path } = scratchHome();
  const program = (name: string, words: string) =>
    writeFileSync(join(path, name), `#!/bin/sh\ntrap 'echo SIGINT; exit' INT\necho >&2\nread _\necho ${words}`, {
      mode: 0o755,
    });
  program("electron.exe", "the original");
  program("electron-console.exe", "the copy");
  const script = `import { spawnCommandLine, standInFor } from ${LAUNCH};
    standInFor(spawnCommandLine({ executable: ${JSON.stringify(join(path, "electron.exe"))} }, []));
    process.on("SIGINT", () => console.error("Heard."));
    console.error("Listening.");`;
  const launcher = spawn(process.execPath, [...platformArguments(platform), "--input-type=module", "-e", script]);
  const output = text(launcher.stdout);
  const lines = createInterface({ input: launcher.stderr })[Symbol.asyncIterator]();
  // One from each, once it listens.
  await Promise.all([lines.next(), lines.next()]);
  launcher.kill("SIGINT");
  await lines.next();
  launcher.stdin.end();
  expect(await output).toBe(said);
});
