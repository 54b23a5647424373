import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchHome } from "../../../e2e/support/host.ts";
import { suggestRules } from "./suggest.ts";

/** The conditions of the narrow suggestions, for a tool that also takes the arguments `others`. */
function offered(tool, values, { others = {}, text = "", folder = undefined } = {}) {
  const definition = { inputSchema: { properties: others } };
  const call = { server: "s", tool, arguments: values, definition, typed: () => [{ text, inserted: "" }] };
  return suggestRules(call, [], folder).flatMap(({ rules: [{ when }] }) => when ?? []);
}
const ABSENT = { absent: true };

test.each([
  ["npm test -- --grep x", ["npm test"]],
  ["git status --short && git diff HEAD | tail -n 20", ["git status", "git diff", "tail"]],
  ["npm run lint -- --fix", ["npm run lint"]],
  ["cd '/a b' && uv run pytest -x", ['cd "/a b"', "uv run pytest"]],
  ["python -m pytest tests", ["python -m pytest"]],
  ["git -C /repo log -n 3", ["git -C /repo log"]],
  ["gh pr list --json x", ["gh pr list"]],
  ["node --test a.js", ["node --test a.js"]],
  ["/usr/bin/git status", ["/usr/bin/git status"]],
  ["./check.sh", ["./check.sh"]],
])("%s is offered by its first words", (line, command) => {
  expect(offered("run_command", { command: line })).toEqual([{ command: { command } }]);
});

test.each(["rm -rf build", "sudo ls", "bash -c ls", "python", "npm run", "npm test 2>&1", "CI=1 npm test"])(
  "%s is offered only as it stands",
  (command) => {
    expect(offered("run_command", { command })).toEqual([{ command: { equals: command } }]);
  },
);

test("a command is bound to its folder, and to the settings that the call leaves out", () => {
  const under = realpathSync(scratchHome().path);
  const command = { command: ["npm test"] };
  // The arguments of desktop-commander, mcp-server-commands and mcp-shell-server.
  expect(offered("start_process", { command: "npm test", timeout_ms: 9 }, { others: { shell: {} } })).toEqual([
    { command, shell: ABSENT },
  ]);
  expect(offered("run_command", { command: "npm test", workdir: under }, { others: { stdin: {} } })).toEqual([
    { command, workdir: { under }, stdin: ABSENT },
  ]);
  expect(offered("shell_execute", { command: ["npm", "test"], directory: "web", stdin: "" })).toEqual([
    { command, directory: { equals: "web" }, stdin: ABSENT },
  ]);
});

test("a `command` that is no shell line is offered as any other value", () => {
  const others = { command: { enum: ["status"] } };
  expect(offered("run_action", { command: "ls" }, { others })).toEqual([{ command: { equals: "ls" } }]);
  expect(offered("edit_text", { command: "ls" })).toEqual([{ command: { equals: "ls" } }]);
});

test("typedByMe is offered only when the person typed every destination", () => {
  const values = { repo: "shop", issueNumber: 42, body: "Fixed it" };
  const repo = { equals: "shop" };
  expect(offered("comment", values, { text: "Comment on #42" })).toEqual([
    { issueNumber: { typedByMe: true }, repo },
    { repo },
  ]);
  expect(offered("comment", values, { text: "Fixed it" })).toEqual([{ repo }]);
  const mail = offered("send", { to: "a@b.test", cc: "c@d.test" }, { text: "a@b.test" });
  expect(JSON.stringify(mail)).not.toContain("typedByMe");
});

test("a rule is offered for where a call writes, rather than for what", () => {
  expect(offered("comment", { id: "ENG-101", body: "Fixed" })).toEqual([{ id: { equals: "ENG-101" } }]);
});

test("the project's folder comes first, for paths that are in it", () => {
  const root = realpathSync(scratchHome().path);
  const [folder, inner, outer] = ["shop", "shop/src", "other"].map((it) => join(root, it));
  for (const it of [inner, outer]) mkdirSync(it, { recursive: true });
  const foldersFor = (path) => offered("read", { path: join(path, "a.ts") }, { folder }).map((it) => it.path.under);
  expect([foldersFor(inner), foldersFor(outer)]).toEqual([[folder, inner], [outer]]);
});
