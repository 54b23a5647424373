import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { electronRuntime } from "../scripts/electron-runtime.js";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { readCalls, stdioFixture } from "./support/servers.ts";

const write = { calls: [{ name: "box__write_note", arguments: { text: "once" } }] };

/** On Electron's Node, since the one that runs the specs may lack SQLite. */
function seed(home, messages, otherChats) {
  const script = `const { seedChats, seedLongChat } = await import(${JSON.stringify(new URL("bench/seed.ts", import.meta.url))});
    await seedLongChat(process.env.FOYER_HOME, ${messages});
    await seedChats(process.env.FOYER_HOME, ${otherChats}, 0);`;
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1", FOYER_HOME: home };
  execFileSync(electronRuntime().executable, ["--no-warnings", "--input-type=module", "-e", script], { env });
}

/** The highlighted match, if the log shows it. */
function currentMatch(page) {
  return page.evaluate(() => {
    const [range] = CSS.highlights.get("current-match") ?? [];
    const [box, log] = [range, document.querySelector(".log")].map((it) => it?.getBoundingClientRect());
    return box && box.top >= log.top && box.bottom <= log.bottom ? range.toString() : null;
  });
}

async function search({ page }, query) {
  await page.keyboard.press("ControlOrMeta+Shift+F");
  await page.getByRole("combobox", { name: "Search for" }).fill(query);
  await expect(page.getByRole("option").first()).toBeVisible();
}

test("retry and edit make branches, which are searched, exported, deleted and imported", async ({ foyer, model }) => {
  const log = foyer.file("log");
  model.push(write, { text: "A walrus answers." }, { text: "An otter answers." }, write);
  await foyer.launch({ servers: { box: stdioFixture("modern", { log }) }, settings: model.settings });
  await foyer.resize(800, 640);
  const { page } = foyer;
  const choose = async (name) => {
    await foyer.button("Chat actions").click();
    await page.getByRole("menuitem", { name, exact: true }).click();
  };
  await foyer.send("Take a note");
  await foyer.button("Allow for this chat").click();
  await foyer.answered("A walrus answers.");
  await foyer.button("Retry answer").click();
  await foyer.answered("An otter answers.");
  await expect(foyer.log).toContainText("2 / 2");
  await foyer.button("Previous branch").click();
  await expect(foyer.log).toContainText(/A walrus answers\.\s*1 \/ 2/);
  await expect(foyer.button("Next branch")).toBeFocused();
  await foyer.button("Copy message").first().click();
  await expect.poll(() => foyer.copiedText()).toBe("Take a note");

  await page.keyboard.press("ControlOrMeta+E");
  await page.getByRole("textbox", { name: "Edited text" }).pressSequentially(" again");
  await audit(foyer, "history edit");
  await foyer.show("Settings");
  await foyer.button("Take a note", page.getByRole("navigation")).click();
  await page.getByRole("textbox", { name: "Edited text" }).press("Enter");
  await expect(foyer.approval).toContainText("already sent on another branch");
  await expect(foyer.log).toHaveText(/^Take a note again\s*2 \/ 2/);

  await search(foyer, "ott");
  await expect(page.getByRole("option")).toContainText("Another branch");
  await page.keyboard.press("Enter");
  await expect(foyer.log).toContainText("An otter answers.");
  await expect(page.getByText("switching cancels them")).toBeVisible();
  await expect(foyer.approval).toContainText("already sent on another branch");
  await foyer.button("Switch to this branch").click();
  await expect(foyer.approval).toBeHidden();
  await expect(foyer.button("Take a note Waiting for approval")).toBeHidden();
  await expect.poll(() => currentMatch(page)).toBe("otter");
  expect(readCalls(log)).toHaveLength(1);

  await page.keyboard.press("F2");
  await page.getByRole("textbox", { name: "Title" }).fill("Notes");
  await page.keyboard.press("Enter");
  await choose("Pin");
  await foyer.button("Pinned Notes").click({ button: "right" });
  await expect(page.getByRole("menuitem", { name: "Rename…" })).toBeFocused();
  await audit(foyer, "history menu");
  await page.keyboard.press("Escape");

  const file = foyer.file("notes.json");
  await foyer.chooseFile(file);
  await choose("Export as JSON…");
  await expect(() => expect(readFileSync(file, "utf8")).toContain("A walrus answers.")).toPass();
  await choose("Delete");
  await expect(foyer.button("Pinned Notes")).toBeHidden();
  await foyer.button("Undo").click();
  await expect(foyer.log).toContainText("An otter answers.");
  await choose("Delete");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("New chat");
  await foyer.button("Import a chat").click();
  await foyer.button("Previous branch").last().click();
  await expect(foyer.log).toContainText("A walrus answers.");
  await foyer.callLine("write_note").click();
  await expect(foyer.log).toContainText("Imported from a file, not run here");
  await audit(foyer, "history imported");
});

test("a long chat reopens at its end, and earlier messages load in place", async ({ foyer }) => {
  seed(foyer.home, 70, 0);
  await foyer.launch();
  await foyer.button(/^A chat of 70 messages/).click();
  await expect(foyer.log).toContainText("Message 70:");
  await foyer.page.reload();
  await expect(foyer.log.getByText("Message 70:")).toBeInViewport();
  await expect(foyer.log).not.toContainText("Message 40:");

  await foyer.button("Show earlier messages").click();
  await expect(foyer.log).toContainText("Message 40:");
  await expect(foyer.log.getByText("Message 41:")).toBeInViewport();
});

test("search and find reach messages and results that are not loaded", async ({ foyer, model }) => {
  seed(foyer.home, 600, 70);
  model.push({ text: "Back at the end." });
  const roomy = { ...model.settings.providers.scripted, contextWindow: 1_000_000 };
  await foyer.launch({ settings: { ...model.settings, providers: { scripted: roomy } } });
  await foyer.resize(800, 640);
  const { page } = foyer;
  await search(foyer, "cafe");
  await audit(foyer, "history search");
  await page.getByRole("combobox").fill('"message 101"');
  await page.getByRole("option", { name: /Message 101:/ }).click();
  await expect.poll(() => currentMatch(page)).toBe("Message 101");
  await expect(foyer.log.getByText("Message 101:")).toBeInViewport();
  // In one task, so that the scroll event arrives after the click.
  await foyer.button("Show later messages").evaluate((button) => {
    button.scrollIntoView();
    button.click();
  });
  await expect(foyer.log.getByText("Message 117:")).toBeInViewport();

  await page.keyboard.press("ControlOrMeta+F");
  const find = page.getByRole("textbox", { name: "Find in this chat" });
  await find.fill("sage 45");
  await expect(page.getByRole("search")).toContainText("1 of 11");
  await expect(foyer.log.getByText("Message 459:")).toBeInViewport();
  await find.press("Shift+Enter");
  await expect(foyer.log.getByText("Message 45:")).toBeInViewport();
  await expect.poll(() => currentMatch(page)).toBe("sage 45");
  await find.fill("Result 280:");
  await expect(foyer.log.locator("mark")).toHaveText("Result 280:");
  await expect(foyer.log.locator("mark")).toBeInViewport();
  await audit(foyer, "history find");

  await find.press("Escape");
  await foyer.send("Where are we?");
  await expect(foyer.log.getByText("Back at the end.")).toBeInViewport();
});
