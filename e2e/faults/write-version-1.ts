// Plays a short session and keeps its database as version-1.db.gz. Run it only while version 1 is unreleased.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { gzipSync } from "node:zlib";
import { migrations } from "../../electron/core/store/migrations.ts";
import { fromRoot, root } from "../../scripts/paths.js";
import { createHost } from "../support/core.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { stagedServer } from "../support/staged.ts";

if (migrations.length > 1) throw new Error("Version 1 is released, so its fixture must stay as it is.");

const home = mkdtempSync(join(tmpdir(), "foyer-fixture-"));
const call = (tool: string, values: object) => ({ name: `tracker__${tool}`, arguments: values });
const model = await startScriptedModel([
  { reasoning: "The log comes first.", text: "Reading the log.", calls: [call("read_log", { issue: "ENG-101" })] },
  { calls: [call("comment", { text: "A draft" }), call("close", { issue: "ENG-101" })] },
  { text: "The **payment** times out after 30 s. 支払い ⏱" },
  { text: "I would close it.", calls: [call("close", { issue: "ENG-102" })] },
]);
const { entry } = stagedServer(home, "tracker", {
  instructions: "Issues are named ENG-N.",
  tools: [{ name: "read_log", reply: "payment timed out\n".repeat(3_000) }, { name: "comment" }, { name: "close" }],
  resources: { "tracker://ENG-101": "Checkout fails for large orders." },
});
// Through variables, so that the database holds no path of whoever writes it.
const words = [entry.command, ...entry.args].map((word, index) => {
  process.env[`WORD_${index}`] = word;
  return `\${WORD_${index}}`;
});
const tracker = { ...entry, command: words[0], args: words.slice(1), env: { ELECTRON_RUN_AS_NODE: "1" } };
const files = {
  servers: { mcpServers: { tracker } },
  settings: model.settings,
  rules: { rules: [{ action: "allow", server: "tracker", tool: "read_log" }] },
};
for (const [name, content] of Object.entries(files)) writeFileSync(join(home, `${name}.json`), JSON.stringify(content));

const host = createHost({ home, frontEnd: "command", openLink: async () => {} });
try {
  const { api, store } = host;
  const attachments = [{ server: "tracker", uri: "tracker://ENG-101" }];
  const { id } = await api.chats.send({ chatId: null, text: "Why does ENG-101 fail?", attachments });
  await api.chats.paused(id);
  const [comment, close] = store.calls.unfinished(id);
  await api.calls.decide(comment.id, { action: "allow", scope: "chat", editedArguments: '{"text":"A timeout"}' });
  await api.calls.decide(close.id, { action: "deny", note: "Not yet." });
  await api.chats.paused(id);
  const waiting = await api.chats.send({ chatId: null, text: "Is ENG-102 done?", attachments: [] });
  await api.chats.paused(waiting.id);
  await host.close();

  using db = new DatabaseSync(join(home, "foyer.db"));
  db.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  const bytes = readFileSync(join(home, "foyer.db"));
  if ([root, home, entry.command].some((path) => bytes.includes(path))) throw new Error("It holds a local path.");
  writeFileSync(fromRoot("e2e/faults/version-1.db.gz"), gzipSync(bytes));
} finally {
  await Promise.all([host.close(), model.close()]);
  rmSync(home, { recursive: true, force: true });
}
