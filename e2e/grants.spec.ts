import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { stagedServer } from "./support/staged.ts";

const step = (name, values = {}) => ({ calls: [{ name, arguments: values }] });
const takes = (name) => ({ type: "object", properties: { [name]: { type: "string" } } });
const write = (foyer, file, content) => writeFileSync(join(foyer.home, file), JSON.stringify(content));
const read = (foyer, file) => JSON.parse(readFileSync(join(foyer.home, file), "utf8"));

const TOOLS = {
  files: [
    { name: "read_file", description: "Reads a file." },
    { name: "get_next", description: "Takes the next item off the queue." },
    { name: "read_page", inputSchema: takes("url") },
    { name: "checksum", description: "Hashes a file." },
    { name: "write_file", description: "Writes a file." },
  ],
  git: [{ name: "git_status" }, { name: "git_commit" }],
  db: [{ name: "list_tables" }],
};

async function launch(foyer, model, tools = TOOLS) {
  const entries = Object.entries(tools).map(([name, listed]) => [
    name,
    { ...stagedServer(foyer.scratch, name, { tools: listed }).entry, production: name === "db" },
  ]);
  await foyer.launch({ servers: Object.fromEntries(entries), settings: model.settings });
  await foyer.serversReady(entries.length);
}

test("one decision is corrected, releases its call, shows among the chat's grants and is revoked", async ({
  foyer,
  model,
}) => {
  await launch(foyer, model);
  const { page } = foyer;
  const list = (name) => foyer.group.getByRole("listbox", { name }).locator(".group-tool-name");
  const member = (name) => foyer.group.getByRole("checkbox", { name });
  model.push(step("files__checksum"), step("git__git_status"), step("files__write_file"), { text: "Written." });
  await foyer.send("Go");
  await expect(foyer.approval).toContainText("Let files and git work together");
  await audit(foyer, "the offer of one decision");
  await foyer.button("Decide once…").click();
  await expect(list("Reads of files")).toHaveText(["get_next", "read_file"]);
  await expect(foyer.group.getByRole("option", { name: /read_page/ })).toContainText("takes a URL");
  await expect(member(/db$/)).not.toBeChecked();
  await expect(member("Attached files")).toBeChecked();

  await foyer.group.getByRole("option", { name: /get_next/ }).dblclick();
  await foyer.group.getByRole("listbox", { name: "Reads of files" }).press("Tab");
  for (const key of ["ArrowDown", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await expect(list("Reads of files")).toHaveText(["checksum", "read_file"]);
  await audit(foyer, "the one decision");
  await foyer.button("Confirm").click();

  await expect(foyer.card("files", "write_file")).toBeVisible();
  await expect(foyer.approval).not.toContainText(/has read from|work together/);
  await expect(page.locator("body:focus-within")).toHaveCount(1);
  await foyer.button("Allow for this chat").click();
  await foyer.answered("Written.");

  await foyer.button("Allowed without asking").click();
  const grants = page.getByRole("region", { name: "This chat" });
  await expect(grants).toContainText("files write_file with any arguments");
  await foyer.button(/^files 2 reading tools/, grants).click();
  await audit(foyer, "a chat's grants");
  await foyer.button("Revoke: allow files/checksum, which only reads").click();
  await foyer.button("Let servers work together…").click();
  await expect(list("Reads of files")).toHaveText(["read_file"]);
  await member("git").uncheck();
  await foyer.button("Confirm").click();
  await expect(grants).toContainText("Sharing among files, attached files");
  await foyer.button("Done").click();

  model.push(step("git__git_status"), step("db__list_tables"), { text: "Listed." });
  await foyer.send("Again");
  await expect(foyer.card("git", "git_status")).toContainText("This chat has read from files.");
  await foyer.button("Decide once…").click();
  await expect(member("git")).toBeChecked();
  await foyer.button("Confirm").click();

  await expect(foyer.card("db", "list_tables").getByRole("img", { name: "production" })).toBeVisible();
  await expect(foyer.button(/^Allow for this chat|^Decide once/)).toHaveCount(0);
  await audit(foyer, "a production card");
});

test("in a project, the tool and the flow are answered apart, and saved there unless told otherwise", async ({
  foyer,
  model,
}) => {
  const allow = (server, tool) => ({ action: "allow", server, tool });
  write(foyer, "rules.json", { rules: [allow("files", "read_file")] });
  write(foyer, "projects.json", { projects: { shop: { servers: ["files", "git"], rules: [allow("db", "*")] } } });
  await launch(foyer, model);
  const { page, approval } = foyer;
  const choice = (name, within = approval) => within.getByRole("radio", { name, exact: true });
  model.push(step("files__read_file"), step("git__git_commit"), step("files__read_file"), { text: "Read." });
  await foyer.button("Start a chat in shop").press("Enter");
  await foyer.send("Go");

  await expect(choice("Only this call")).toBeChecked();
  await choice("In this chat").check();
  await foyer.button("Always allow…").click();
  await expect(choice("In project shop", approval.getByRole("radiogroup", { name: "Where" }))).toBeChecked();
  await audit(foyer, "a tool and a flow in a project");
  await foyer.button("Save and allow").click();

  await expect(foyer.card("files", "read_file")).toContainText("This chat has read from git.");
  await expect(approval.getByRole("radio")).toHaveCount(0);
  await audit(foyer, "only a flow");
  await foyer.button("Always allow…").click();
  await choice("Everywhere").check();
  await foyer.button("Save and allow").click();
  await foyer.answered("Read.");
  expect(read(foyer, "rules.json")).toEqual({
    rules: [allow("files", "read_file")],
    flows: [{ from: "git", to: "files" }],
  });

  await foyer.button("Allowed without asking").click();
  const section = (name) => page.getByRole("region", { name, exact: true }).locator(".grant-line > p");
  await expect(section("This chat")).toHaveText(["git receives from files"]);
  await expect(section("Project shop")).toHaveText([
    /db any tool.*Does not apply/,
    "git git_commit with any arguments",
  ]);
  await expect(section("rules.json")).toHaveText([/files read_file/, "files receives from git"]);
  await audit(foyer, "grants of three origins");
  await foyer.button("Revoke: allow git/git_commit").click();
  await foyer.button("Revoke", page.getByRole("alertdialog")).click();
  await expect(section("Project shop")).toHaveCount(1);
  expect(read(foyer, "projects.json").projects.shop.rules).toEqual([allow("db", "*")]);
  await foyer.button("Done").click();

  await foyer.button(/^Audit/, page.getByRole("navigation")).click();
  await page.getByRole("searchbox", { name: "Search calls" }).fill("shop by:chat");
  const rows = page.getByRole("list", { name: "Calls" }).getByRole("listitem");
  await expect(rows).toHaveCount(1);
  await foyer.button(/git git_commit/).click();
  await expect(rows).toContainText(/Content from files: allowed for the chat.*Project shop/);
  await audit(foyer, "flows in the audit");
});
