import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fromRoot } from "./paths.js";

function lintImport(file: string, specifier: string) {
  const project = mkdtempSync(join(tmpdir(), "foyer-lint-"));
  onTestFinished(() => rmSync(project, { recursive: true }));
  copyFileSync(fromRoot("biome.json"), join(project, "biome.json"));
  mkdirSync(dirname(join(project, file)), { recursive: true });
  writeFileSync(join(project, file), `import { thing } from "${specifier}";\n\nthing();\n`);
  const biome = fromRoot("node_modules/@biomejs/biome/bin/biome");
  return spawnSync(process.execPath, [biome, "lint", "--vcs-enabled=false", file], { cwd: project, encoding: "utf8" });
}

test.each([
  ["renderer/chat/view.tsx", "../../electron/core/host.ts"],
  ["renderer/chat/view.tsx", "electron"],
  ["renderer/chat/view.tsx", "node:fs"],
  ["renderer/chat/view.tsx", "node:sqlite"],
  ["renderer/chat/view.tsx", "@ai-sdk/openai"],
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
  ["electron/core/other.ts", "./agent/loop.ts"],
  ["electron/cli/run.ts", "electron"],
  ["electron/cli/run.ts", "../shell/window.ts"],
  ["electron/cli/run.ts", "../ipc/router.ts"],
  ["electron/shell/window.ts", "../../renderer/main.tsx"],
  ["electron/main.ts", "@modelcontextprotocol/client"],
  ["electron/core/agent/loop.ts", "@modelcontextprotocol/client/stdio"],
  ["electron/core/mcp/client.ts", "@ai-sdk/provider"],
  ["electron/core/models/openai.ts", "node:sqlite"],
  ["config/samples/logs.ts", "../../shared/json.ts"],
])("%s may not import %s", (file, specifier) => {
  const { status, stderr } = lintImport(file, specifier);
  expect(stderr).toMatch(/noRestrictedImports|noNodejsModules/);
  expect(status).toBe(1);
});

test.each([
  ["renderer/chat/view.tsx", "../../shared/ipc.ts"],
  ["electron/shell/window.ts", "electron"],
  ["electron/cli/run.ts", "../core/host.ts"],
  ["electron/core/host.ts", "./agent/loop.ts"],
  ["electron/core/mcp/client.ts", "@modelcontextprotocol/client"],
  ["electron/core/models/openai.ts", "@ai-sdk/openai"],
  ["electron/core/store/chats.ts", "node:sqlite"],
  ["config/samples/orders.ts", "node:sqlite"],
])("%s may import %s", (file, specifier) => {
  const { status, stderr } = lintImport(file, specifier);
  expect(status, stderr).toBe(0);
});
