import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fromRoot } from "./paths.js";

const FORBIDDEN = [
  ["renderer/features/chat/view.tsx", "../../../electron/core/host.ts"],
  ["renderer/features/chat/view.tsx", "electron"],
  ["renderer/features/chat/view.tsx", "node:fs"],
  ["renderer/features/chat/view.tsx", "node:sqlite"],
  ["renderer/features/chat/view.tsx", "@ai-sdk/openai"],
  ["shared/chat.ts", "../electron/core/host.ts"],
  ["shared/chat.ts", "../renderer/main.tsx"],
  ["shared/chat.ts", "node:sqlite"],
  ["electron/core/host.ts", "electron"],
  ["electron/core/host.ts", "../main.ts"],
  ["electron/core/agent/loop.ts", "../../shell/window.ts"],
  ["electron/core/mcp/client.ts", "../../ipc/router.ts"],
  ["electron/core/store/chats.ts", "../../cli/output.ts"],
  ["electron/core/policy/rules.ts", "../agent/loop.ts"],
  ["electron/core/models/openai.ts", "../agent/loop.ts"],
  ["electron/cli/run.ts", "electron"],
  ["electron/cli/run.ts", "../shell/window.ts"],
  ["electron/cli/run.ts", "../ipc/router.ts"],
  ["electron/shell/window.ts", "../../renderer/main.tsx"],
  ["electron/main.ts", "@modelcontextprotocol/client"],
  ["electron/core/agent/loop.ts", "@modelcontextprotocol/client/stdio"],
  ["electron/core/mcp/client.ts", "@ai-sdk/provider"],
  ["electron/core/models/openai.ts", "node:sqlite"],
  ["config/samples/logs.ts", "../../shared/json.ts"],
  ["electron/cli/run.ts", "../core/host.ts"],
  ["electron/ipc/router.ts", "../core/store/store.ts"],
  ["electron/shell/window.ts", "../core/api/chats.ts"],
  ["electron/main.ts", "./core/base/home.ts"],
  ["electron/core/host.ts", "./api/api.ts"],
  ["electron/core/chats/branches.ts", "../host.ts"],
  ["electron/core/base/events.ts", "../store/store.ts"],
  ["electron/core/scope/scope.ts", "../calls/call.ts"],
  ["electron/core/calls/own-tools/tool.ts", "../../agent/run.ts"],
  ["renderer/features/chat/view.tsx", "../../shell/frame.tsx"],
  ["renderer/features/chat/view.tsx", "../rules/form.tsx"],
  ["renderer/features/chat/list/row.tsx", "../../apps/panel.tsx"],
  ["renderer/bridge/request.ts", "../ui/toasts.tsx"],
  ["renderer/state/chats.ts", "../features/chat/view.tsx"],
  ["renderer/ui/button.tsx", "../state/chats.ts"],
  ["renderer/bridge/request.ts", "../state/chats.ts"],
];

const ALLOWED = [
  ["renderer/features/chat/view.tsx", "../../../shared/ipc.ts"],
  ["electron/shell/window.ts", "electron"],
  ["electron/cli/run.ts", "../core/api/api.ts"],
  ["electron/core/host.ts", "./agent/loop.ts"],
  ["electron/core/mcp/client.ts", "@modelcontextprotocol/client"],
  ["electron/core/models/openai.ts", "@ai-sdk/openai"],
  ["electron/core/store/chats.ts", "node:sqlite"],
  ["config/samples/orders.ts", "node:sqlite"],
  ["electron/core/api/chats.ts", "../host.ts"],
  ["electron/core/calls/sender.ts", "../scope/scope.ts"],
  ["renderer/features/chat/list/row.tsx", "../composer/send.ts"],
  ["renderer/shell/frame.tsx", "../features/chat/view.tsx"],
  ["renderer/features/chat/view.tsx", "../../state/chats.ts"],
];

const FORMS = [
  (specifier) => `import { thing } from "${specifier}";`,
  (specifier) => `import type { Thing } from "${specifier}";`,
  (specifier) => `await import("${specifier}");`,
];

/** Lints a project of these files, and gives the lines that a rule refused. */
function refusedIn(rule, files: Map<string, string[]>) {
  const project = mkdtempSync(join(tmpdir(), "foyer-lint-"));
  onTestFinished(() => rmSync(project, { recursive: true }));
  for (const path of ["biome.json", "scripts/lint"]) cpSync(fromRoot(path), join(project, path), { recursive: true });
  for (const [file, lines] of files) {
    mkdirSync(dirname(join(project, file)), { recursive: true });
    writeFileSync(join(project, file), lines.join("\n"));
  }
  const biome = fromRoot("node_modules/@biomejs/biome/bin/biome");
  const flags = ["--vcs-enabled=false", "--reporter=github", "--max-diagnostics=none"];
  const { stdout } = spawnSync(process.execPath, [biome, "lint", ...flags], { cwd: project, encoding: "utf8" });
  const found = stdout.matchAll(
    new RegExp(`^::error title=\\S*${rule},file=.*?foyer-lint-\\w+/(.+?),line=(\\d+)`, "gm"),
  );
  return [...new Set(Array.from(found, ([, file, line]) => `${file}: ${files.get(file)[line - 1]}`))].sort();
}

test("the linter refuses each import that breaks the layers, in any form, and no other", () => {
  const linesOf = (cases) => cases.flatMap(([file, specifier]) => FORMS.map((form) => [file, form(specifier)]));
  const files = new Map();
  for (const [file, line] of linesOf([...FORBIDDEN, ...ALLOWED])) files.set(file, [...(files.get(file) ?? []), line]);
  expect(refusedIn("plugin", files)).toEqual(
    linesOf(FORBIDDEN)
      .map((pair) => pair.join(": "))
      .sort(),
  );
});

test("the linter refuses a circle, even of types", () => {
  const [a, b] = ['import type { B } from "./b.ts";', 'import type { A } from "./a.ts";'];
  const files = new Map([
    ["shared/a.ts", [a, "export type A = { b?: B };"]],
    ["shared/b.ts", [b, "export type B = { a?: A };"]],
  ]);
  expect(refusedIn("noImportCycles", files)).toEqual([`shared/a.ts: ${a}`, `shared/b.ts: ${b}`]);
});

test("the linter refuses a property test that is not awaited", () => {
  const files = new Map([["shared/a.test.ts", ["fc.assert(a, b);", "await fc.assert(a);", "fc.integer();"]]]);
  expect(refusedIn("plugin", files)).toEqual(["shared/a.test.ts: fc.assert(a, b);"]);
});
