import { writeFileSync } from "node:fs";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { NO_KEYCHAIN } from "./support/keychain.ts";
import { nodeEntry, stdioFixture } from "./support/servers.ts";

const TOKEN = "a-token-that-must-stay-out-of-sight";

const logLines = (foyer) => foyer.page.getByRole("list", { name: "Log entries" }).getByRole("listitem");

test("a missing secret is entered in place, and the next failure shows all that is known", async ({ foyer }) => {
  const script = foyer.file("noisy.cjs");
  const noise = "Array.from({ length: 1200 }, (_, line) => `Line ${line}`).join('\\n')";
  writeFileSync(
    script,
    `console.error(${noise}); console.error("Usage: noisy FOLDER, not", process.argv[2]); process.exitCode = 2;`,
  );
  await foyer.launch({ servers: { noisy: nodeEntry(script, ["${secret:noisy}"]) }, env: NO_KEYCHAIN });
  await foyer.resize(800, 700);
  await foyer.show("Servers");
  const details = foyer.page.getByRole("region", { name: "noisy" });
  await expect(details).toContainText("Step: Variable");
  await details.getByLabel('Or enter "noisy" here').fill(TOKEN);
  await expect(foyer.button("Save and start")).toBeDisabled();
  await audit(foyer, "a missing secret");
  await foyer.button("Use a private file").click();
  await foyer.button("Save and start").click();

  await expect(details).toContainText("Step: Command · Exit code 2");
  await expect(details).toContainText("What to do: The server did not accept its arguments.");
  await expect(details.getByRole("figure", { name: "The command as it was run" })).toContainText(`${script} [secret]`);
  await expect(details.getByRole("figure", { name: "Last output" })).toContainText("Usage: noisy FOLDER, not [secret]");
  await audit(foyer, "a diagnosis");

  await foyer.page.getByRole("tab", { name: "Log" }).click();
  await expect(logLines(foyer)).toHaveCount(1_000);
  await expect(details).not.toContainText(TOKEN);
  await foyer.button("Edit the entry").click();
  await expect(foyer.page.locator(".cm-activeLine")).toContainText('"noisy": {');
});

test("a call links to its messages, in a log that is live and can be filtered", async ({ foyer, model }) => {
  model.push({ calls: [{ name: "box__echo", arguments: { text: "<b>from the chat</b>" } }] }, { text: "Done." });
  const servers = { other: stdioFixture("legacy"), box: stdioFixture("modern") };
  await foyer.launch({ servers, settings: model.settings });
  await foyer.resize(800, 700);
  await foyer.send("Echo");
  await foyer.button("Allow once").click();
  await foyer.answered("Done.");
  await foyer.callLine("echo").click();
  await foyer.button("Show messages").click();

  const lines = logLines(foyer);
  await expect(lines).toHaveText([/tools\/call/, /tools\/call.*\d m?s$/]);
  await foyer.button(/Sent/, lines.first()).click();
  await expect(lines.first().locator("pre")).toContainText('"text": "<b>from the chat</b>"');
  await audit(foyer, "a call's messages");

  await foyer.button("Show the whole log").click();
  await foyer.page.getByLabel("Filter the log").fill("TOOLS/CALL");
  await expect(lines).toHaveCount(2);
  await foyer.page.getByLabel("Filter the log").fill("ready, speaking");
  await expect(lines).toHaveCount(1);
  await foyer.button("Restart").click();
  await expect(lines).toHaveCount(2);
  await foyer.page.getByLabel("Kind of entry").selectOption("JSON-RPC");
  await expect(foyer.page.getByText("No entry matches.")).toBeVisible();
  await foyer.page.getByLabel("Filter the log").clear();
  await expect(lines.filter({ hasText: "tools/list" })).not.toHaveCount(0);
});
