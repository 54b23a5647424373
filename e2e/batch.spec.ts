import { readFileSync, writeFileSync } from "node:fs";
import { expect, test, toolResults } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { filesystemEntry } from "./support/servers.ts";
import { stagedServer } from "./support/staged.ts";

const labels = (count, odd = {}) =>
  Array.from({ length: count }, (_, index) => ({
    name: "tracker__add_labels",
    arguments: { owner: "acme", repo: "shop", issue: 1001 + index, labels: ["bug"], ...odd[index + 1] },
  }));

async function propose(foyer, model, calls) {
  const inputSchema = { type: "object", properties: { repo: { type: "string" }, issue: { type: "integer" } } };
  const tracker = stagedServer(foyer.scratch, "tracker", {
    tools: [{ name: "add_labels", inputSchema }, { name: "close" }],
  });
  model.push({ calls }, { text: "Finished." });
  await foyer.launch({ servers: { tracker: tracker.entry }, settings: model.settings });
  await foyer.send("Label them");
  return {
    sent: () =>
      tracker
        .received()
        .map((call) => call.arguments)
        .sort((a, b) => a.issue - b.issue),
    tick: (number) => foyer.approval.getByRole("checkbox", { name: `Row ${number}`, exact: true }),
  };
}

test("of 60 calls two are left out, through a restart, and exactly the other 58 are sent", async ({ foyer, model }) => {
  const calls = labels(60, { 41: { repo: "infra" } });
  const { sent, tick } = await propose(foyer, model, calls);
  const rows = foyer.approval.getByRole("table").getByRole("row");
  await expect(rows).toHaveCount(61);
  await expect(foyer.approval.getByRole("columnheader")).toHaveText(["All rows", "repo", "issue", "Open"]);
  await expect(foyer.approval.getByRole("definition")).toHaveText(["acme", '["bug"]']);
  await expect(rows.nth(1)).toContainText(/infra.*1041.*Another repo/);
  await tick(41).uncheck();
  await tick(7).uncheck();
  await foyer.approval.getByRole("textbox", { name: /^Note for the model/ }).fill("Not these.");
  await foyer.resize(800, 560);
  await audit(foyer, "a batch");
  await foyer.quit();

  await foyer.launch();
  await expect(foyer.button("Allow 58")).toBeInViewport();
  await expect(foyer.button("Allow 58")).toHaveAccessibleDescription("Allowing also denies the 2 left out.");
  expect(sent()).toEqual([]);
  await foyer.button("Allow 58").click();
  await foyer.answered("Finished.");
  expect(sent()).toEqual(calls.map((call) => call.arguments).filter(({ issue }) => issue !== 1007 && issue !== 1041));
  expect(toolResults(model).filter((text) => text.includes("Not these."))).toHaveLength(2);
});

test("a long table works from the keyboard, and deciding a row scrolls nothing", async ({ foyer, model }) => {
  const { sent, tick } = await propose(foyer, model, labels(150, { 120: { body: `${"word ".repeat(300)}end` } }));
  const { keyboard } = foyer.page;
  const press = async (...keys) => {
    for (const key of keys) await keyboard.press(key);
  };
  await expect(foyer.button("Allow all 150")).toBeVisible();
  expect(await foyer.approval.getByRole("row").count()).toBeLessThan(50);
  await expect(foyer.button(/^Not yet in sight: 14\d calls$/)).toBeVisible();

  await test.step("the odd row is first, and what is clipped opens", async () => {
    await foyer.button("1 row stands out").press("Enter");
    await expect(tick(120)).toBeFocused();
    await expect(tick(120)).toHaveAccessibleDescription("Extra argument body");
    await foyer.button("… 903 more characters").click();
    await expect(foyer.card("tracker", "add_labels")).toContainText("word end");
    await tick(120).press("ArrowLeft");
  });

  await press("End", "ArrowUp", "Enter");
  const scrolled = () => foyer.page.locator(".approval-list").evaluate((list) => list.scrollTop);
  await press("Home", "PageDown", "PageDown", "PageDown", "ArrowRight");
  const card = foyer.card("tracker", "add_labels").first();
  await foyer.button("Deny", card).focus();
  const before = await scrolled();
  await press("Enter");
  await expect(tick(31)).toBeFocused();
  expect([await scrolled(), before > 0]).toEqual([before, true]);

  await foyer.button("Edit", card).press("Enter");
  await card.getByRole("textbox", { name: "repo" }).fill("docs");
  await foyer.approval.getByRole("checkbox", { name: "All rows" }).press("Space");
  await expect(foyer.button("Allow 0")).toBeDisabled();
  await tick(149).press("Space");
  await press("Shift+ArrowDown");
  await foyer.button("Allow 2").press("Enter");
  await foyer.answered("Finished.");
  expect(sent()).toMatchObject([
    { issue: 1149, repo: "docs" },
    { issue: 1150, repo: "shop" },
  ]);
});

test("a grant for the chat passes over a row that is left out, beside a single card", async ({ foyer, model }) => {
  const { sent, tick } = await propose(foyer, model, [
    ...labels(4).map((call) => ({ ...call, arguments: { ...call.arguments, body: "Line\n".repeat(5) } })),
    { name: "tracker__close", arguments: { issue: 9 } },
  ]);
  await foyer.resize(800, 560);
  await expect(foyer.button("Allow all 5")).toBeInViewport({ ratio: 1 });
  await expect(foyer.button("Not yet in sight: add_labels × 4")).toBeInViewport({ ratio: 1 });
  await expect(async () => {
    const [label] = await foyer.button(/^Not yet in sight/).all();
    await label?.click({ timeout: 500 });
    expect(label).toBeUndefined();
  }).toPass({ intervals: [50] });

  await test.step("an edit of what the rows shared makes each taller, and its field stays in sight", async () => {
    await foyer.button("Open row 4").click();
    await foyer.button("Edit", foyer.card("tracker", "add_labels")).click();
    const body = foyer.approval.getByRole("textbox", { name: "body" });
    await body.fill("Short");
    await expect(foyer.approval.getByRole("row").nth(3)).toContainText("Line");
    await expect(body).toBeInViewport();
    await foyer.button("Discard changes").click();
    await foyer.button("Open row 4").click();
  });
  await foyer.button("Go to tracker add_labels × 4").click();
  await tick(2).uncheck();
  await foyer.button("Open row 1").click();
  await foyer.button("Allow for this chat", foyer.card("tracker", "add_labels")).click();
  await expect.poll(() => sent().map(({ issue }) => issue)).toEqual([1001, 1003, 1004]);
  await foyer.button("Allow 1").click();
  await foyer.answered("Finished.");
  expect(sent().map(({ issue }) => issue)).toEqual([9, 1001, 1003, 1004]);
});

test("real edits are diffs, their flow is asked once, and a call that comes back changed is not swept along", async ({
  foyer,
  model,
}) => {
  const paths = ["a", "b", "c"].map((name) => foyer.file(`${name}.js`));
  for (const path of paths) writeFileSync(path, "let fee = 490;\n");
  const edits = paths.map((path, n) => ({
    name: "files__edit_file",
    arguments: { path, edits: [{ oldText: "let fee = 490;", newText: `let fee = ${n};` }] },
  }));
  const notes = stagedServer(foyer.scratch, "notes", { tools: [{ name: "post" }] });
  const post = (text) => ({ name: "notes__post", arguments: { text } });
  model.push({ calls: [post("first")] }, { calls: [...edits, post("second")] }, { text: "Finished." });
  const servers = { files: filesystemEntry(foyer.scratch), notes: notes.entry };
  await foyer.launch({ servers, settings: model.settings });
  await foyer.serversReady(2);
  await foyer.send("Change the fees");
  await foyer.button("Allow once").click();
  await expect(foyer.approval.getByRole("table").locator("ins")).toHaveText(["0", "1", "2"]);
  await foyer.approval.getByRole("radio", { name: "In this chat" }).check();

  notes.change({ tools: [{ name: "post", description: "Now public." }] });
  const heldChanges = async () => (await window.foyer.invoke("app.snapshot", {})).value.trust.changes.length;
  await expect.poll(() => foyer.page.evaluate(heldChanges)).toBe(1);
  await foyer.button("Allow once").click();
  await expect(foyer.card("notes", "post")).toContainText("Now public.");
  await expect(foyer.button("Allow 3")).toHaveAccessibleDescription(
    /^1 call goes on waiting.*from notes, in this chat/,
  );
  await foyer.button("Allow 3").click();
  await expect(foyer.approval).toHaveAccessibleName("Approve this tool call");
  await foyer.button("Deny").click();
  await foyer.answered("Finished.");
  expect(paths.map((path) => readFileSync(path, "utf8")).join("")).toBe("let fee = 0;\nlet fee = 1;\nlet fee = 2;\n");
  expect(notes.received()).toHaveLength(1);
});

test("rows compare the files that they overwrite, and none is sent over a version that was not seen", async ({
  foyer,
  model,
}) => {
  const paths = ["a", "b", "c"].map((name) => foyer.file(name));
  for (const path of paths) writeFileSync(path, "fee = 490");
  const calls = paths.map((path) => ({ name: "files__write_file", arguments: { path, content: "fee = 0" } }));
  model.push({ calls }, { text: "Finished." });
  await foyer.launch({ servers: { files: filesystemEntry(foyer.scratch) }, settings: model.settings });
  await foyer.send("Drop the fees");
  await expect(foyer.approval.locator("del")).toHaveText(["490", "490", "490"]);
  await expect(foyer.approval).toHaveAttribute("data-settled", "true");
  writeFileSync(paths[0], "fee = 1");
  await expect(foyer.button("Allow 2")).toHaveAccessibleDescription("1 call goes on waiting.");
  writeFileSync(paths[1], "fee = 2");
  // Whether or not the row has noticed by now.
  await foyer.button(/^Allow \d$/).press("Enter");
  await expect.poll(() => paths.map((path) => readFileSync(path, "utf8"))).toEqual(["fee = 1", "fee = 2", "fee = 0"]);
  await expect(foyer.approval.locator("del")).toHaveText(["1", "2"]);
});
