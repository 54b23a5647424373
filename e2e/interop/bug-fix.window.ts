import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test, toolResults } from "../support/app.ts";
import { filesystemEntry } from "../support/servers.ts";

const BROKEN = "prices.reduce((sum, price) => sum + price)";
const FIXED = "prices.reduce((sum, price) => sum + price, 0)";
const FILES = {
  "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test --test-reporter=tap" } }),
  "cart.js": `export const total = (prices) => ${BROKEN};\n`,
  "cart.test.js": `import assert from "node:assert";
import test from "node:test";
import { total } from "./cart.js";
test("an empty cart costs nothing", () => assert.equal(total([]), 0));
`,
};

function makeRepository(folder) {
  const git = (...args) => execFileSync("git", args, { cwd: folder, encoding: "utf8" }).trim();
  mkdirSync(folder);
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  git("init", "--quiet");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  git("add", ".");
  git("commit", "--message", "Add the cart");
  return git;
}

function fixTheBug(folder) {
  const [cart, repo_path] = [join(folder, "cart.js"), folder];
  const npmTest = ["shell__run_command", { command: "npm test", workdir: folder }];
  return [
    ["files__list_directory", { path: folder }],
    ["git__git_status", { repo_path }],
    ["files__read_text_file", { path: join(folder, "package.json") }],
    ["files__read_text_file", { path: join(folder, "cart.test.js") }],
    npmTest,
    ["files__read_text_file", { path: cart }],
    ["files__edit_file", { path: cart, edits: [{ oldText: BROKEN, newText: FIXED }] }],
    npmTest,
    ["git__git_diff_unstaged", { repo_path }],
    ["git__git_add", { repo_path, files: ["cart.js"] }],
    ["git__git_commit", { repo_path, message: "Total an empty cart" }],
  ].map(([name, values]) => ({ calls: [{ name, arguments: values }] }));
}

test("a failing test is fixed with 5 prompts, and in the project's next chat only the changes ask", async ({
  foyer,
  model,
}) => {
  const folder = foyer.file("shop");
  const git = makeRepository(folder);
  // The window runs without this machine's certificates, and with a home that has no package manager's settings.
  const env = { HOME: homedir(), NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? "" };
  const fetched = { env, startTimeoutSeconds: 400 };
  const servers = {
    files: filesystemEntry(folder),
    git: { command: "uvx mcp-server-git==2026.10.19", ...fetched },
    shell: { command: "npx -y mcp-server-commands@0.5.0", ...fetched },
  };
  const projects = { shop: { servers: Object.keys(servers), folder } };
  writeFileSync(join(foyer.home, "projects.json"), JSON.stringify({ projects }));
  await foyer.launch({ servers, settings: model.settings });
  await expect(foyer.button("Servers 3 ready")).toBeVisible({ timeout: 400_000 });

  async function answer(card) {
    await expect(foyer.approval).not.toContainText("has read from");
    if (card === "files list_directory") return foyer.decideOnce();
    if (card !== "shell run_command") return foyer.button("Allow once").click();
    await foyer.button("Always allow…").click();
    await expect(foyer.approval.getByRole("figure")).toContainText(/in the project shop.*npm test/);
    await foyer.button("Save and allow").click();
  }

  async function fixInNewChat() {
    model.push(...fixTheBug(folder), { text: "Fixed and committed." });
    await foyer.button("Start a chat in shop").press("Enter");
    await foyer.send("Fix the failing test");
    const prompts = await foyer.answerAll("Fixed and committed.", answer);
    const results = toolResults(model);
    expect([results[4], results[7], results[8]]).toEqual(
      ["# fail 1", "# fail 0", `+export const total = (prices) => ${FIXED}`].map((it) => expect.stringContaining(it)),
    );
    expect([git("log", "-1", "--format=%s"), git("status", "--porcelain")]).toEqual(["Total an empty cart", ""]);
    return prompts;
  }

  const changes = ["files edit_file", "git git_add", "git git_commit"];
  expect(await fixInNewChat()).toEqual(["files list_directory", "shell run_command", ...changes]);
  git("reset", "--hard", "HEAD~");
  expect(await fixInNewChat()).toEqual(changes);
});
