import { readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { fromRoot } from "../scripts/paths.js";
import { expect, test, toolResults } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { chips, field, lastSent, options, pick, preview } from "./support/library.ts";
import { dialog, everythingOverStdio, runByHand, sendAndAllow } from "./support/questions.ts";
import { textOf } from "./support/scripted-model.ts";
import { startHttpFixture, stdioFixture } from "./support/servers.ts";

const DOCUMENTS = fromRoot("node_modules/@modelcontextprotocol/server-everything/dist/docs");

test("every resource and template of server-everything is previewed and sent", async ({ foyer, model }) => {
  const documents = readdirSync(DOCUMENTS).map((name) => ({
    name,
    heading: readFileSync(`${DOCUMENTS}/${name}`, "utf8").split("\n")[0],
  }));
  const templates = { Text: "Resource 7: This is a plaintext resource", Blob: "Resource 7: This is a base64 blob" };
  await foyer.launch({ servers: { everything: everythingOverStdio() }, settings: model.settings });
  await foyer.serversReady(1);
  await foyer.composer.press("@");
  await expect(foyer.page.getByText(`${documents.length + 2} resources`, { exact: true })).toBeVisible();
  await expect(preview(foyer)).toContainText(documents[0].heading);
  await audit(foyer, "resource picker");
  await foyer.composer.press("Backspace");
  await foyer.resize(800, 600);

  for (const { name, heading } of documents) {
    await foyer.composer.pressSequentially(`@${name.slice(0, 5)}`);
    await expect(preview(foyer)).toContainText(heading);
    await foyer.composer.press("Enter");
  }
  for (const [kind, words] of Object.entries(templates)) {
    await pick(foyer, `@dynamic/${kind}`, `Dynamic ${kind} Resource`);
    await field(foyer, "resourceId").fill("none");
    await foyer.page.keyboard.press("Enter");
    await expect(preview(foyer).getByRole("alert")).toContainText("Unknown resource");
    await field(foyer, "resourceId").fill("7");
    await expect(options(foyer, "Suggestions")).toHaveText(["7"]);
    await options(foyer, "Suggestions").click();
    await foyer.button("Preview").click();
    await expect(preview(foyer)).toContainText(words);
    await foyer.button("Attach").click();
  }
  await expect(chips(foyer)).toHaveText(Array(documents.length + 2).fill(/everything · /));
  await expect(chips(foyer).first()).toHaveText(/[\d,]+ tokens/);
  await expect(chips(foyer).last()).toBeInViewport();
  await foyer.button(`Pin ${documents[0].name}`).click();
  await audit(foyer, "many chips");
  await foyer.button("Attach a resource").click();
  await expect(foyer.page.getByRole("region", { name: "Resource picker" })).toBeInViewport({ ratio: 1 });
  await foyer.page.keyboard.press("Escape");

  model.push({ text: "All read." });
  await foyer.send("Read these");
  await foyer.answered("All read.");
  const sent = lastSent(model).join();
  for (const words of [...documents.map(({ heading }) => heading), templates.Text, templates.Blob])
    expect(sent).toContain(words);
  await expect(chips(foyer)).toHaveCount(0);
  await audit(foyer, "many attachments sent");

  model.push({ calls: [{ name: "everything__toggle-subscriber-updates", arguments: {} }] }, { text: "Announcing." });
  await sendAndAllow(foyer, "Announce changes");
  await foyer.answered("Announcing.");
  await expect(chips(foyer, "Pinned resources")).toContainText("Changed");
});

test("the picker searches 50,000 resources, previews each kind, and a bad one fails alone", async ({
  foyer,
  model,
}) => {
  const notes = stdioFixture("protocol", { args: ["--resources", "50000"] });
  const gone = { command: foyer.file("missing") };
  await foyer.launch({ servers: { notes, gone, lost: gone, moved: gone }, settings: model.settings });
  const { page } = foyer;
  const picker = page.getByRole("region", { name: "Resource picker" });
  const search = page.getByRole("combobox", { name: "Search resources" });
  const active = picker.getByRole("option", { selected: true });
  await foyer.button("Attach a resource").click();
  await expect(picker).toContainText("50,009 resources");
  await expect(picker).toContainText('The server "gone" is not available');

  await test.step("paging and fuzzy search", async () => {
    await search.press("ArrowUp");
    await expect(preview(foyer)).toContainText("The note of day-49999.");
    await search.press("PageUp");
    await expect(active).toContainText("Day 49993");
    await expect(active).toBeInViewport();
    await audit(foyer, "long list");
    await search.fill("zzz");
    await expect(picker).toContainText("No resource matches.");
    await audit(foyer, "no match");
    await search.fill("pctr");
    await expect(options(foyer, "Resources")).toHaveText([/^Picture/]);
  });

  await test.step("previews", async () => {
    await expect(preview(foyer).locator("img")).not.toHaveJSProperty("naturalWidth", 0);
    await expect(preview(foyer)).toContainText("tokens and 1 image");
    await audit(foyer, "image preview");
    await search.fill("long");
    await expect(preview(foyer)).toContainText("About 14,008 tokens. The model gets");
    await search.fill("paper");
    await expect(preview(foyer)).toContainText("A short paper");
    await expect(preview(foyer).locator(".callout")).toHaveCount(0);
    await audit(foyer, "pdf preview");
    await foyer.button("Next page").click();
    await expect(preview(foyer)).toContainText("Its end");
    await expect(search).toBeFocused();
  });

  await test.step("bad resources", async () => {
    await foyer.resize(800, 600);
    await search.fill("garbled");
    await expect(preview(foyer)).toContainText("This image could not be decoded");
    await expect(preview(foyer)).toContainText("This PDF could not be shown");
    await expect(preview(foyer)).toContainText("This PDF is damaged, so its text cannot be read.");
    await expect(preview(foyer)).toContainText("Content of a kind that Foyer does not know");
    await expect(picker).toBeInViewport({ ratio: 1 });
    await audit(foyer, "garbled preview");
    await search.fill("oversized");
    await expect(preview(foyer).getByRole("alert")).toContainText("larger than the limit of 64 MiB");
    await search.fill("broken");
    await expect(preview(foyer).getByRole("alert")).toContainText("note://broken cannot be read.");
    await search.press("Enter");
    await expect(chips(foyer)).toHaveText([/Broken.*Cannot be read/]);
    await pick(foyer, "@picture", "Picture");
    await foyer.composer.fill("What is this?");
    await foyer.composer.press("Enter");
    await expect(page.getByRole("alert")).toContainText('Cannot attach note://broken from "notes"');
    await expect(foyer.composer).toHaveValue("What is this?");
    await audit(foyer, "unreadable chip");
    expect(model.requests).toEqual([]);
  });

  model.push({ text: "A gradient." });
  await foyer.button("Remove Broken").click();
  await page.keyboard.press("Enter");
  await foyer.answered("A gradient.");
  expect(JSON.stringify(model.requests[0].messages)).toContain("data:image/png;base64,");
});

test("a template, a link and a pin go with messages, and stay as they were sent", async ({
  foyer,
  model,
  afterwards,
}) => {
  const { url, stop } = await startHttpFixture("protocol");
  afterwards(stop);
  await foyer.launch({ servers: { notes: { url } }, settings: model.settings });
  await foyer.serversReady(1);
  const pins = () => chips(foyer, "Pinned resources");
  async function say(text, answer) {
    model.push({ text: answer });
    await foyer.send(text);
    await foyer.answered(answer);
    return lastSent(model).at(-1);
  }

  await test.step("a mention in mid-sentence leaves the caret there, and Escape leaves the text", async () => {
    await foyer.composer.fill("Compare  please");
    for (const _ of " please") await foyer.composer.press("ArrowLeft");
    await pick(foyer, "@cached", "Cached");
    await foyer.page.keyboard.type("@to");
    await expect(options(foyer, "Resources").first()).toContainText("Today");
    await foyer.page.keyboard.press("Escape");
    await expect(options(foyer, "Resources")).toHaveCount(0);
    await expect(foyer.composer).toHaveValue("Compare @to please");
    await foyer.composer.clear();
  });

  await test.step("a template", async () => {
    await pick(foyer, "@by-day", "Note by day");
    await expect(options(foyer, "Suggestions")).toHaveCount(5);
    await foyer.page.keyboard.type("t");
    await expect(options(foyer, "Suggestions")).toHaveText(["tuesday", "thursday"]);
    await audit(foyer, "template completions");
    for (const key of ["ArrowUp", "Enter", "Enter"]) await foyer.page.keyboard.press(key);
    await expect(preview(foyer)).toContainText("The note of thursday.");
    await audit(foyer, "template preview");
    await foyer.page.keyboard.press("Enter");
    await expect(chips(foyer)).toHaveText([/^Cached/, /^Note by day: thursday/]);
    await expect(foyer.composer).toBeFocused();
    expect(await say("Compare", "Compared.")).toMatch(/Read 1 times\..*The note of thursday\..*Compare/s);
  });

  await test.step("a link in a result", async () => {
    model.push({ calls: [{ name: "notes__link", arguments: {} }] }, { text: "Linked." });
    await sendAndAllow(foyer, "Find the note");
    await foyer.answered("Linked.");
    await foyer.callLine("link").click();
    await foyer.button("Open", foyer.log).click();
    await expect(preview(foyer)).toContainText("Nothing yet.");
    await audit(foyer, "opened link");
    await foyer.button("Attach", dialog(foyer, "Today")).click();
    await expect(foyer.button("Attached", foyer.log)).toBeDisabled();
    await expect(foyer.composer).toBeFocused();
  });

  await test.step("a pin", async () => {
    await foyer.button("Pin Today").click();
    await audit(foyer, "attached link");
    expect(await say("Keep this", "Kept.")).toContain("Nothing yet.");
    expect(await say("Again", "The same.")).toBe("user: Again");
    await foyer.quit();
    await foyer.launch();
    await foyer.serversReady(1);
    await expect(pins()).toHaveText([/^Todaynotes/]);
    model.push({ calls: [{ name: "notes__edit_note", arguments: { text: "Ship it." } }] }, { text: "Edited it." });
    await sendAndAllow(foyer, "Edit the note");
    await foyer.answered("Edited it.");
    await expect(pins()).toContainText("Changed");
    await foyer.button(/^Today Pinned/, foyer.log).click();
    await expect(foyer.log.locator(".attached-content")).toContainText("Nothing yet.");
    await audit(foyer, "changed pin");
    expect(await say("And now?", "Shipping.")).toContain("Ship it.");
    await expect(pins()).not.toContainText("Changed");
    await foyer.button("Unpin Today").click();
    await expect(pins()).toHaveCount(0);
  });
});

test("the Servers view shows instructions, sets roots and lets the model read resources", async ({ foyer, model }) => {
  await foyer.launch({ servers: { notes: stdioFixture("protocol") }, settings: model.settings });
  const { page } = foyer;
  const saved = () => JSON.parse(foyer.readServersFile()).mcpServers.notes;
  await foyer.serversReady(1);
  await foyer.show("Servers");
  await page.getByRole("tab", { name: "Context" }).click();
  await expect(page.getByRole("region", { name: "Instructions" })).toContainText("Read today's note first.");
  const reads = page.getByRole("switch", { name: "Let the model read resources" });
  await expect(reads).not.toBeChecked();
  await reads.click();
  await expect(reads).toBeChecked();
  await page.getByLabel("Folder to add").fill(foyer.scratch);
  await foyer.button("Add root").click();
  await expect(foyer.button(`Remove ${foyer.scratch}`)).toBeVisible();
  expect(saved()).toMatchObject({ roots: [foyer.scratch], modelReadsResources: true });
  await foyer.serversReady(1);
  await foyer.resize(800, 700);
  await audit(foyer, "server context");

  await page.getByRole("tab", { name: "Tools" }).click();
  await expect(await runByHand(foyer, "list_roots")).toContainText(pathToFileURL(foyer.scratch).href);
  await page.getByRole("tab", { name: "Context" }).click();
  await foyer.button(`Remove ${foyer.scratch}`).click();
  await expect.poll(saved).not.toHaveProperty("roots");
  await foyer.serversReady(1);

  await foyer.show("New chat");
  model.push({ calls: [{ name: "notes__read_resource", arguments: { uri: "note://today" } }] }, { text: "Empty." });
  await foyer.send("What is noted?");
  await expect(foyer.card("notes", "read_resource")).toContainText("note://today");
  await foyer.button("Allow once", foyer.approval).click();
  await foyer.answered("Empty.");
  expect(toolResults(model)).toEqual([expect.stringContaining("Nothing yet.")]);
  expect(textOf(model.requests[0].messages[0])).toMatch(/server "notes".*\n> Read today's note first\./);
});
