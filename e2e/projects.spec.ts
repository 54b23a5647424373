import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { electronRuntime } from "../scripts/electron-runtime.js";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { chips, lastSent, options, pick } from "./support/library.ts";
import { dialog, everythingOverStdio } from "./support/questions.ts";
import { stdioFixture } from "./support/servers.ts";

const projectsFile = (foyer) => join(foyer.home, "projects.json");
const written = (foyer) => JSON.parse(readFileSync(projectsFile(foyer), "utf8")).projects;
const write = (foyer, projects) => writeFileSync(projectsFile(foyer), JSON.stringify({ projects }));
const sidebar = ({ page }) => page.getByRole("navigation");
const main = ({ page }) => page.getByRole("main");
const chatsOf = (foyer, name) => sidebar(foyer).getByRole("list", { name, exact: true }).locator("[draggable]");

async function palette({ page }, words) {
  await page.keyboard.press("ControlOrMeta+K");
  await page.getByRole("dialog").getByRole("combobox").fill(words);
  await expect(page.getByRole("option", { selected: true })).toContainText(words);
  await page.keyboard.press("Enter");
}

test("a project is made from a chat, bounds what its chats are offered, and is renamed", async ({ foyer, model }) => {
  const folder = foyer.file("shop");
  mkdirSync(join(folder, "src"), { recursive: true });
  writeFileSync(join(folder, "src/cart.ts"), "export const total = 0;");
  const { scripted } = model.settings.providers;
  const settings = { model: "cloud/test", providers: { cloud: scripted, local: scripted } };
  const servers = { box: stdioFixture("modern"), all: everythingOverStdio() };
  model.push({ text: "Hello." }, { text: "Inside." }, { text: "It is zero." });
  await foyer.launch({ servers, settings });
  await foyer.resize(800, 560);
  await foyer.serversReady(2);
  const switches = () => foyer.page.getByRole("switch");

  await test.step("a narrowed chat shows a later server as off", async () => {
    await foyer.button("Tools").click();
    await foyer.page.getByRole("switch", { name: "Use all" }).click();
    await foyer.page.keyboard.press("Escape");
    await foyer.send("First");
    await foyer.answered("Hello.");
    foyer.writeServers({ ...servers, later: { command: foyer.file("missing") } });
    await foyer.button("Tools 2 off").click();
    await foyer.page.getByRole("switch", { name: "Use all" }).click();
    await expect(foyer.button("Tools 1 off")).toBeVisible();
    await foyer.page.getByRole("switch", { name: "Use all" }).click();
    await expect(foyer.button("Tools 2 off")).toBeVisible();
    await foyer.page.keyboard.press("Escape");
  });

  await test.step("the form starts from the chat", async () => {
    await palette(foyer, "Make a project from this chat");
    const form = dialog(foyer, "Make a project from this chat");
    await expect(form.getByRole("checkbox", { checked: true })).toHaveAccessibleName(/^box/);
    await foyer.chooseFile(folder);
    await foyer.button("Choose…").click();
    await expect(form.getByLabel("Name")).toHaveValue("shop");
    await form.getByLabel("Who may see its chats").selectOption("some");
    await form.getByRole("checkbox", { name: "local" }).check();
    await foyer.button("Model of the project: No model").click();
    await expect(form.getByRole("option", { name: /^test/ })).toHaveText(["testlocal"]);
    await foyer.page.keyboard.press("Enter");
    await expect(form.getByRole("status")).toContainText("Only local may see it");
    await audit(foyer, "project form");
    await foyer.button("Make the project").click();
    await expect(chatsOf(foyer, "shop")).toHaveText(["First"]);
    expect(written(foyer)).toEqual({ shop: { servers: ["box"], folder, model: "local/test", providers: ["local"] } });
    // Only a chat that has gone on in a project keeps its limit.
    await foyer.send("Second");
    await foyer.answered("Inside.");
  });

  await test.step("a new chat stays in it, and is offered nothing from outside", async () => {
    await foyer.show("New chat");
    await expect(foyer.button("Project: shop")).toBeVisible();
    await foyer.button("Model for this chat: local/test").click();
    await expect(foyer.page.getByRole("option")).toHaveText(["Defaultlocal/test", "testlocal"]);
    await foyer.page.keyboard.press("Escape");
    await foyer.button("Tools").click();
    await expect(switches()).toHaveAccessibleName("Use box");
    await foyer.page.keyboard.press("Escape");
    await foyer.composer.pressSequentially("/");
    await expect(foyer.page.getByRole("region", { name: "Prompt picker" })).toHaveText(/^None of the connected/);
    await foyer.composer.fill("");
    await foyer.composer.pressSequentially("@");
    await expect(options(foyer, "Resources")).toHaveText([...Array(5).fill(/box$/), "cart.tssrc/cart.ts"]);
    await audit(foyer, "project files");
    await pick(foyer, "cart", "cart.ts");
    await expect(chips(foyer)).toContainText("cart.ts");
    await foyer.composer.fill("What is the total?");
  });

  await test.step("the draft keeps its project through a rename and a restart", async () => {
    await palette(foyer, "Edit the project");
    await dialog(foyer, "Edit the project").getByLabel("Name").fill("store");
    await foyer.button("Save").click();
    await expect(foyer.button("Project: store")).toBeVisible();
    await chatsOf(foyer, "store").dragTo(sidebar(foyer).getByText("None outside a project."));
    await expect(foyer.page.getByRole("alertdialog")).toContainText("Only local may see it");
    await foyer.button("Move").click();
    await chatsOf(foyer, "Chats").click();
    await foyer.button("Model for this chat: local/test").click();
    await expect(foyer.page.getByRole("option", { name: /^test/ })).toHaveText(["testlocal"]);
    await foyer.quit();
    write(foyer, { store: { ...written(foyer).store, model: undefined } });
    await foyer.launch({ servers: { box: servers.box } });
    await foyer.show("New chat");
    await expect(foyer.button("Project: store")).toBeVisible();
    await expect(main(foyer)).toContainText("cloud may not see this chat");
    await foyer.button("Choose a model").click();
    await foyer.page.getByRole("option", { name: /^test/ }).click();
    await foyer.composer.press("Enter");
    await foyer.answered("It is zero.");
    await expect(chatsOf(foyer, "store")).toHaveText(["What is the total?"]);
    expect(lastSent(model).join()).toContain("export const total = 0;");
  });
});

test("a project's page edits its rights, and the chats of a deleted project can be read and moved", async ({
  foyer,
  model,
}) => {
  const reads = ["echo", "media"].map((tool) => ({ server: "box", tool, definition: "0" }));
  const shop = { servers: ["box", "db"], share: ["box", "db"], reads };
  write(foyer, { shop, docs: { servers: [] } });
  const seed = `await (await import(${JSON.stringify(new URL("bench/seed.ts", import.meta.url))})).seedChats(process.argv[1], 30, 2, "shop")`;
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };
  execFileSync(electronRuntime().executable, ["--no-warnings", "--input-type=module", "-e", seed, foyer.home], { env });
  const db = { command: foyer.file("missing"), production: true };
  await foyer.launch({ servers: { box: stdioFixture("modern"), db }, settings: model.settings });
  const { page } = foyer;

  await test.step("the sidebar pages and folds", async () => {
    await expect(chatsOf(foyer, "shop")).toHaveCount(5);
    await foyer.button("Show more of shop").click();
    await expect(chatsOf(foyer, "shop")).toHaveCount(25);
    await foyer.button("Chats of shop").click();
    await expect(chatsOf(foyer, "shop")).toHaveText([/^Chat 30:/]);
    await expect.poll(() => readFileSync(join(foyer.home, "profile/window.json"), "utf8")).toContain('["shop"]');
  });

  await test.step("rights are added and revoked", async () => {
    await foyer.button("shop", sidebar(foyer)).click();
    await foyer.button("Add a rule").click();
    await page.getByLabel("Action", { exact: true }).selectOption("deny");
    await page.getByLabel("Server", { exact: true }).fill("db");
    await page.getByLabel("Tool", { exact: true }).fill("*");
    await foyer.button("Save").click();
    await expect(main(foyer)).toContainText("echo · changed, so it asks");
    await foyer.button("Revoke box echo").click();
    await expect(foyer.button("Revoke box echo")).toBeHidden();
    await foyer.button("Stop sharing with db").click();
    const rules = [{ action: "deny", server: "db", tool: "*" }];
    await expect.poll(() => written(foyer).shop).toEqual({ ...shop, share: ["box"], reads: [reads[1]], rules });
    await audit(foyer, "project page");
  });

  await test.step("a broken file and a held edit show there", async () => {
    const projects = written(foyer);
    writeFileSync(projectsFile(foyer), '{ "projects": ');
    await expect(main(foyer).getByRole("alert")).toContainText("projects.json has a problem");
    await expect(foyer.button("Add a rule")).toBeDisabled();
    write(foyer, { ...projects, docs: { servers: ["box"] } });
    await expect(page.getByRole("region", { name: "Changes to review" })).toContainText("use the server box");
    await foyer.button("Accept").click();
    await expect(page.getByRole("region", { name: "Changes to review" })).toBeHidden();
  });

  await test.step("the page leads to the one decision", async () => {
    await foyer.button("docs", sidebar(foyer)).click();
    await foyer.button("Let servers work together…").click();
    await expect(foyer.group.getByRole("status")).toHaveText(/^box · \d+ reads?$/);
    await foyer.button("Confirm").click();
    await expect(foyer.button("Stop sharing with box")).toBeVisible();
    await foyer.button(/^Rules/, sidebar(foyer)).click();
    await expect(page.getByRole("region", { name: "In projects" })).toContainText("shop 1 rule · 1 read");
    await foyer.button("Open shop").click();
  });

  await test.step("a chat whose project is gone", async () => {
    await foyer.button("Delete the project").click();
    await expect(page.getByRole("alertdialog")).toContainText("30 chats");
    await foyer.button("Delete").click();
    await expect(foyer.button("shop Gone", sidebar(foyer))).toBeVisible();
    await chatsOf(foyer, "shop").first().click();
    await expect(foyer.log).toContainText("Message 2:");
    await expect(main(foyer)).toContainText("The project “shop” is gone");
    await expect(foyer.composer).toBeHidden();
    await expect(foyer.button("Retry answer")).toBeDisabled();
    await audit(foyer, "project gone");
    await foyer.button("Move…").click();
    await page.getByRole("option", { name: "docs box" }).click();
    await expect(chatsOf(foyer, "docs")).toHaveText([/^Chat 30:/]);
    await expect(foyer.composer).toBeFocused();
  });
});

test("a server's page says that no project reaches it, and adds it to one", async ({ foyer }) => {
  const rules = [{ action: "deny", server: "box", tool: "drop" }];
  write(foyer, { shop: { servers: ["files"], providers: ["local"], rules } });
  await foyer.launch({ servers: { box: { command: "box", disabled: true } } });
  await foyer.show("Servers");
  await expect(main(foyer)).toContainText("Only chats outside a project reach it");
  const member = main(foyer).getByRole("checkbox", { name: "shop" });
  await member.click();
  await expect(member).toBeChecked();
  expect(written(foyer).shop).toEqual({ servers: ["files", "box"], providers: ["local"], rules });
  await member.click();
  await expect(member).not.toBeChecked();
});
