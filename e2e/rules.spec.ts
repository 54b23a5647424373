import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { stagedServer } from "./support/staged.ts";

const run = (command: string) => ({ calls: [{ name: "shell__run_command", arguments: { command } }] });

test("a command is allowed by its first words, and the card and the form preview the rule", async ({
  foyer,
  model,
}) => {
  const shell = stagedServer(foyer.scratch, "shell", { tools: [{ name: "run_command" }] });
  model.push(run("npm test"), run("npm test -- a"), run("npm test -- b"), run("npm test; rm x"), { text: "Green." });
  await foyer.launch({ servers: { shell: shell.entry }, settings: model.settings });
  await foyer.serversReady(1);
  await foyer.send("Run the tests");
  await foyer.button("Allow once").click();
  await expect(foyer.approval).toContainText("npm test -- a");
  await foyer.button("Always allow…").click();
  await foyer.approval.getByRole("radio", { name: 'run_command when command runs "npm test"' }).check();
  await expect(foyer.approval).toContainText("Would have matched 1 of 1 recent call");
  await audit(foyer, "a suggested command");
  await foyer.button("Save and allow").click();
  await expect(foyer.approval).toContainText("npm test; rm x");
  await foyer.button("Deny").click();
  await foyer.answered("Green.");
  expect(shell.received()).toHaveLength(3);

  await foyer.button(/^Rules/).click();
  await foyer.button("Edit").click();
  const form = foyer.page.getByRole("dialog", { name: "Edit the rule" });
  await expect(form).toContainText("Would have matched 3 of 4 recent calls");
  await form.getByLabel("Value").fill("npm test\nrm");
  await expect(form.getByRole("listitem").filter({ hasText: "Denied" })).toContainText("npm test; rm x");
  await audit(foyer, "a rule with its preview");
});

test("a server is marked as production on its page, and the loss of that mark can be rejected", async ({ foyer }) => {
  const db = stagedServer(foyer.scratch, "db", { tools: [{ name: "query", annotations: { readOnlyHint: true } }] });
  await foyer.launch({ servers: { db: db.entry } });
  await foyer.show("Servers");
  const offer = foyer.button("Always allow 1 read-only tool");
  await expect(offer).toBeVisible();
  await foyer.page.getByRole("switch", { name: "Production" }).click();
  await expect(offer).toBeHidden();
  await expect(foyer.page.getByRole("heading", { name: /^production ?db$/ })).toBeVisible();
  await audit(foyer, "a production server");

  const unmarked = `// Mine\n${JSON.stringify({ mcpServers: { db: db.entry } })}`;
  writeFileSync(foyer.serversFile, unmarked);
  await foyer.button(/^Rules/).click();
  await foyer.button("Reject", foyer.page.getByRole("group", { name: /lost its production mark/ })).click();
  const keptAt = join(foyer.home, "servers.json.rejected-1");
  await expect(foyer.page.getByRole("status").filter({ hasText: keptAt })).toBeVisible();
  await audit(foyer, "a rejected edit");
  expect(readFileSync(keptAt, "utf8")).toBe(unmarked);
  expect(foyer.readServersFile()).toMatch(/^\/\/ Mine.*"production": true/s);
  expect(db.starts()).toHaveLength(1);
});
