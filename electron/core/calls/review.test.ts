import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { chatting, ONCE } from "../../../e2e/support/chatting.ts";
import { onTerminal, openHost, scratchHome, scriptedModel } from "../../../e2e/support/host.ts";
import { stagedServer } from "../../../e2e/support/staged.ts";
import { sharesFiles } from "../mcp/launch/shares-files.ts";
import { fileWriteOf } from "./file-write.ts";

async function waitingWrite() {
  const home = scratchHome();
  const path = join(home.path, "notes.txt");
  writeFileSync(path, "private line\n");
  const box = stagedServer(home.path, "box", { tools: [{ name: "write_file" }] });
  home.setServers({ box: box.entry });
  const call = { name: "box__write_file", arguments: { path, content: "new\n" } };
  const model = await scriptedModel(home, [{ calls: [call] }, { text: "Done." }]);
  const host = openHost(home);
  const person = chatting(host);
  const { waiting } = await person.say();
  return { ...person, home, box, model, path, calls: host.api.calls, id: waiting[0].id };
}

test("the reason follows the files, with no ruling in between", async () => {
  const { home, box, calls, id } = await waitingWrite();
  const reason = () => calls.review(id).call.reason;
  const restrict = (action) =>
    writeFileSync(join(home.path, "rules.json"), JSON.stringify({ rules: [{ action, server: "box", tool: "*" }] }));
  expect(reason()).toBe("No rule allows this call.");
  home.setServers({ box: { ...box.entry, production: true } });
  await expect.poll(reason).toMatch(/^box is production/);
  restrict("ask");
  expect(reason()).toMatch(/^This call matches the rule/);
  restrict("deny");
  expect(reason()).toMatch(/can no longer be sent/);
});

test("a write is refused if its file changed after it was compared, and the model never sees the file", async () => {
  const { box, model, path, calls, decide, id } = await waitingWrite();
  const first = calls.fileWrite(id);
  expect(first).toMatchObject({ kind: "replace", argument: "content", current: "private line\n" });
  writeFileSync(path, "private line, saved again\n");
  await expect(decide(id, { ...ONCE, shownFile: first.version })).rejects.toThrow("The file has changed");
  expect(box.received()).toEqual([]);
  await decide(id, { ...ONCE, shownFile: calls.fileWrite(id).version });
  expect(box.received()).toHaveLength(1);
  expect(JSON.stringify(model.requests)).not.toContain("private line");
});

test("a terminal shows the lines around a write's changes, and asks again if the file changes", async () => {
  const home = scratchHome();
  const path = join(home.path, "notes.txt");
  const ending = (last) => `1\n2\n3\n4\n5\n${last}`;
  writeFileSync(path, ending("old"));
  const box = stagedServer(home.path, "box", { tools: [{ name: "write_file" }] });
  home.setServers({ box: box.entry });
  const call = { name: "box__write_file", arguments: { path, content: ending("new") } };
  await scriptedModel(home, [{ calls: [call] }, { text: "Done." }]);
  const terminal = onTerminal(home, ["run", "Go"]);
  await terminal.shows("Allow?");
  writeFileSync(path, ending("saved"));
  await terminal.answer("Allow?", "y");
  await terminal.answer("Allow?", "y");
  expect(await terminal.finished()).toMatch(/…\s+3\s+4\s+5\s+- old\s+\+ new.*The file has changed.*- saved/s);
  expect(box.received()).toHaveLength(1);
});

test("only a whole text file that is plainly named is compared", () => {
  const folder = scratchHome().path;
  const file = (name, content) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const found = (path, more = {}, definition = null) => {
    const write = fileWriteOf({ tool: "write_file", arguments: { path, content: "x", ...more }, definition });
    return write && (write.why ?? write.kind);
  };
  const text = file("text", "a");
  expect(found(text, { mode: "rewrite" })).toBe("replace");
  expect(found(text, { mode: "append" })).toBe("append");
  expect(found(text, {}, { inputSchema: { properties: { append: { default: true } } } })).toBe("append");
  expect(found(join(folder, "missing", "new"))).toBe("create");
  for (const more of [{ mode: "prepend" }, { encoding: "base64" }, { start_line: 3 }, { repo: "shop" }])
    expect(found(text, more)).toBeNull();
  expect(fileWriteOf({ tool: "create_page", arguments: { path: "/wiki/new", content: "x" } })).toBeNull();
  expect(found("text")).toMatch(/cannot tell which file/);
  expect(found(folder)).toMatch(/not an ordinary file/);
  expect(found(file("image", Buffer.from([0xff, 0])))).toMatch(/not UTF-8/);
  expect(found(file("large", "a".repeat(1_000_001)))).toMatch(/too large/);
  expect(found(file("yarn.lock", "a"))).toBe("replace");
  for (const name of ["foyer.db", "revert.lock", "secrets.json"]) expect(found(file(name, "a"))).toMatch(/Foyer's own/);
  if (process.platform === "win32") return;
  execFileSync("mkfifo", [join(folder, "pipe")]);
  expect(found(join(folder, "pipe"))).toMatch(/not an ordinary file/);
});

test.each([
  ["stdio", "npx -y @modelcontextprotocol/server-filesystem /code/docker-notes", true],
  ["stdio", "npx -y @modelcontextprotocol/server-filesystem /etc/ssh /code/docker", true],
  ["stdio", "/usr/bin/ssh box mcp-files", false],
  ["stdio", "docker run -i mcp/filesystem /projects", false],
  ["stdio", "npx mcp-remote@latest https://example.com", false],
  ["http", "https://example.com", false],
])("a %s server at %s shares Foyer's files: %s", (transport, target, shares) => {
  expect(sharesFiles({ transport, target })).toBe(shares);
});
