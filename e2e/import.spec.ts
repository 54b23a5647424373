import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { NO_KEYCHAIN, startKeychain } from "./support/keychain.ts";
import { startHttpFixture, stdioFixture } from "./support/servers.ts";

const TOKEN = "a-token-that-must-stay-out-of-sight";

const tab = (foyer, name) => foyer.page.getByRole("tab", { name });
const preview = (foyer) => foyer.page.getByRole("form", { name: "Preview" });
const savedServers = (foyer) => JSON.parse(foyer.readServersFile()).mcpServers;

async function openAddPage(foyer, env) {
  await foyer.launch({ env });
  await foyer.resize(800, 700);
  await foyer.show("Servers");
  await foyer.button("Add server").click();
}

test("pasted text and the form both end in a preview, where nothing hides", async ({ foyer, afterwards }) => {
  const remote = await startHttpFixture("modern");
  afterwards(remote.stop);
  await openAddPage(foyer, NO_KEYCHAIN);
  await audit(foyer, "pasting a server");
  const box = foyer.page.getByLabel("JSON, a command line or an address");
  async function paste(text) {
    await box.fill(text);
    await foyer.button("Preview").click();
  }

  await paste("first && second");
  await expect(foyer.page.getByRole("alert")).toContainText("needs a shell");
  await paste("run-notes --folder no\u202Etes");
  await expect(preview(foyer)).toContainText("run-notes --folder noU+202Etes");
  await foyer.button("Back").click();
  await expect(box).toHaveValue(/^run-notes/);

  await paste(`\`\`\`json\n${JSON.stringify({ mcpServers: { box: stdioFixture("modern") } })}\n\`\`\``);
  await expect(preview(foyer)).toContainText("modern.js");
  await foyer.button("Add 1 server").click();
  await expect(foyer.serverRow("box")).toContainText("Ready");

  await foyer.button("Add server").click();
  await paste(JSON.stringify({ again: stdioFixture("modern") }));
  await expect(preview(foyer)).toContainText('"box" has the same command');
  await expect(preview(foyer).getByLabel("Add again")).not.toBeChecked();
  await foyer.button("Back").click();
  await paste(remote.url.replace("http://", ""));
  await preview(foyer).getByLabel("Name").fill("box");
  await foyer.button("Add 1 server").click();
  await expect(foyer.page.getByRole("alert")).toContainText('already a server named "box"');
  await preview(foyer).getByLabel("Name").fill("remote");
  await foyer.button("Add 1 server").click();
  await expect(foyer.page.getByRole("region", { name: "remote" })).toContainText("Ready");

  await foyer.button("Add server").click();
  await tab(foyer, "Fill in a form").click();
  const field = (name) => foyer.page.getByRole("textbox", { name, exact: true });
  const { command, args } = stdioFixture("legacy");
  await field("Name").fill("typed");
  await field("Command").fill(command);
  await field("Arguments").fill(args.join("\n"));
  await foyer.button("Add a variable").click();
  await field("Name of variable 1").fill("LOG_LEVEL");
  await field("Value of variable 1").fill("debug");
  await audit(foyer, "the form for a server");
  await foyer.button("Preview").click();
  await foyer.button("Add 1 server").click();
  await expect(foyer.serverRow("typed")).toContainText("Ready");
  expect(savedServers(foyer).typed).toEqual({ command, args, env: { LOG_LEVEL: "debug" } });

  await foyer.button("Add server").click();
  await tab(foyer, "Fill in a form").click();
  await foyer.page.getByRole("radio", { name: "Remote address" }).check();
  await field("Name").fill("keyed");
  await field("Address").fill(remote.url);
  await foyer.button("Add a header").click();
  await field("Name of header 1").fill("Authorization");
  await field("Value of header 1").fill(`Bearer ${TOKEN}`);
  await foyer.button("Preview").click();
  await expect(preview(foyer)).toContainText("There is no keychain");
  await preview(foyer).getByLabel("Authorization").uncheck();
  await expect(preview(foyer)).toContainText("as plain text");
  await foyer.button("Add 1 server").click();
  await foyer.serversReady(4);
  expect(savedServers(foyer).keyed).toEqual({ url: remote.url, headers: { Authorization: `Bearer ${TOKEN}` } });
});

test("servers come from installed hosts or a picked file, and secrets go to the keychain", async ({
  foyer,
  afterwards,
}) => {
  const keychain = await startKeychain();
  afterwards(keychain.stop);
  function write(path, text) {
    mkdirSync(dirname(foyer.file(path)), { recursive: true });
    writeFileSync(foyer.file(path), text);
  }
  const entry = stdioFixture("modern");
  const notes = { ...entry, env: { ...entry.env, NOTES_TOKEN: TOKEN } };
  const env = { HOME: foyer.file("user"), XDG_CONFIG_HOME: foyer.file("config"), CODEX_HOME: "", ...keychain.env };
  await openAddPage(foyer, env);
  await tab(foyer, "Import").click();
  await foyer.button("Look in installed apps").click();
  await expect(foyer.page.getByRole("heading", { name: "No servers found" })).toBeVisible();
  await foyer.button("Back").click();

  write("config/Claude/claude_desktop_config.json", JSON.stringify({ mcpServers: { notes } }));
  write("user/.cursor/mcp.json", JSON.stringify({ mcpServers: { notes } }));
  write("user/.codex/config.toml", '[mcp_servers.unwanted]\ncommand = "unwanted"\nargs = ["--all"]');
  write("user/.gemini/settings.json", "{ broken");
  await foyer.button("Look in installed apps").click();
  await expect(preview(foyer).getByRole("group")).toContainText([
    /Claude Desktop/,
    /Cursor.*Cannot be added/s,
    /Codex/,
  ]);
  await expect(preview(foyer)).toContainText("1 file could not be read");
  await expect(preview(foyer)).not.toContainText(TOKEN);
  await preview(foyer).getByLabel("Add unwanted").uncheck();
  await expect(preview(foyer).getByLabel("NOTES_TOKEN")).toBeChecked();
  await audit(foyer, "a preview");
  await foyer.button("Add 1 server").click();
  await foyer.serversReady(1);
  expect(savedServers(foyer)).toEqual({ notes: { ...notes, env: { ...entry.env, NOTES_TOKEN: "${secret:notes}" } } });

  write("project/.vscode/mcp.json", JSON.stringify({ servers: { picked: stdioFixture("legacy") } }));
  await foyer.chooseFile(foyer.file("project/.vscode/mcp.json"));
  await foyer.button("Add server").click();
  await tab(foyer, "Import").click();
  await foyer.button("Choose a file…").click();
  await foyer.button("Add 1 server").click();
  await expect(foyer.serverRow("picked")).toContainText("Ready");
});
