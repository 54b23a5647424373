import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG_BASE64 } from "./fixtures/media.ts";
import { pdfBase64 } from "./fixtures/paper.ts";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { textOf } from "./support/scripted-model.ts";
import { stagedServer } from "./support/staged.ts";

const chips = ({ page }) => page.getByRole("list", { name: "Attachments" }).getByRole("listitem");
const queued = ({ page }) => page.getByRole("list", { name: "Queued messages" }).getByRole("listitem");
const lastSent = (model) => textOf(model.requests.at(-1).messages.at(-1));

function savedDrafts({ evaluate, home }) {
  return evaluate(
    (_, path) => {
      const database = new (process.getBuiltinModule("node:sqlite").DatabaseSync)(path, { readOnly: true });
      const rows = database.prepare("SELECT draft FROM drafts").all();
      database.close();
      return JSON.stringify(rows);
    },
    join(home, "foyer.db"),
  );
}

async function paste({ evaluate, composer }, { text, png }) {
  await composer.focus();
  await evaluate(
    async ({ clipboard, ClipboardItem, nativeImage, BrowserWindow }, { text, png }) => {
      const image = Buffer.from(png ?? "", "base64");
      if (text) await clipboard.writeText(text);
      // Electron 44 replaced `writeImage` with this.
      else if (ClipboardItem) await clipboard.write([new ClipboardItem({ "image/png": new Blob([image]) })]);
      else clipboard.writeImage(nativeImage.createFromBuffer(image));
      BrowserWindow.getAllWindows()[0].webContents.paste();
    },
    { text, png },
  );
}

test("files are chosen, dropped and pasted, outlive a crash with the draft, and reach the model", async ({
  foyer,
  model,
}) => {
  const write = (name, bytes) => {
    writeFileSync(foyer.file(name), bytes);
    return foyer.file(name);
  };
  await foyer.launch({ settings: model.settings });
  await foyer.resize(800, 600);
  await foyer.composer.fill("What is in these?");
  const choosing = foyer.page.waitForEvent("filechooser");
  await foyer.button("Attach files").click();
  await (await choosing).setFiles([
    write("program.exe", Buffer.alloc(100)),
    write("report.pdf", Buffer.from(pdfBase64("Refunds rose"), "base64")),
    write("scan.pdf", Buffer.from(pdfBase64(""), "base64")),
  ]);
  await expect(foyer.page.getByRole("alert")).toContainText("Cannot attach program.exe: it is not a PDF");
  await audit(foyer, "refused file");

  const devTools = await foyer.page.context().newCDPSession(foyer.page);
  const files = [write("windows.log", Buffer.from("\ufeffÉchec du disque", "utf16le")), foyer.home];
  const drag = { x: 400, y: 200, data: { items: [], files, dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver"]) await devTools.send("Input.dispatchDragEvent", { type, ...drag });
  await expect(foyer.page.getByText("Drop images, documents or text files")).toBeVisible();
  await devTools.send("Input.dispatchDragEvent", { type: "drop", ...drag });
  await expect(foyer.page.getByRole("alert")).toContainText("Cannot attach home: it is a folder");
  await paste(foyer, { png: PNG_BASE64 });
  await expect(foyer.button("Remove image.png")).toBeVisible();
  await paste(foyer, { text: "A pasted line.\n".repeat(2_000) });
  const pasted = /Pasted text.txt30 kB · sends \d+%/;
  const names = [/report.pdf.*sends all/, /scan.pdf.*not fully readable$/, /windows.log/, /image.png/, pasted];
  await expect(chips(foyer)).toHaveText(names);
  await foyer.button(/^scan.pdf/).click();
  await expect(foyer.page.getByRole("dialog")).toContainText("This PDF has no text.");
  await audit(foyer, "file preview");
  await foyer.button("Close").click();

  await expect.poll(() => savedDrafts(foyer)).toContain("Pasted text.txt");
  await foyer.crash();
  write("windows.log", "Changed since");
  await foyer.launch();
  await expect(foyer.composer).toHaveValue("What is in these?");
  await expect(chips(foyer)).toHaveText(names);
  await foyer.button("Remove scan.pdf").click();
  model.push({ text: "Four files." });
  await foyer.composer.press("Enter");
  await foyer.answered("Four files.");
  expect(lastSent(model)).toMatch(/Refunds rose.*Échec du disque.*A pasted line.*What is in these\?/s);
  expect(JSON.stringify(model.requests[0])).toContain("data:image/png;base64,");
  await expect(chips(foyer)).toHaveCount(0);
  await expect(foyer.button(/^image.png/, foyer.log).locator("img")).not.toHaveJSProperty("naturalWidth", 0);
  await expect(foyer.log.locator("img")).toHaveCount(1);
  await foyer.button(/^windows.log/, foyer.log).click();
  await expect(foyer.log).toContainText("Échec du disque");
  await audit(foyer, "files sent");
});

test("a queued message goes when the turn is done, and waits when it is not", async ({ foyer, model }) => {
  const server = stagedServer(foyer.scratch, "notes", { tools: [{ name: "read" }] });
  await foyer.launch({ servers: { notes: server.entry }, settings: model.settings });
  await foyer.resize(800, 600);
  async function startTurn(text, step = {}) {
    let finish: () => void;
    const hold = new Promise((resolve) => (finish = resolve));
    model.push({ text: `About ${text}.`, hold, ...step });
    await foyer.send(text);
    await expect(foyer.log).toContainText(`About ${text}.`);
    return finish;
  }

  await test.step("the Enter of an input method does not send", async () => {
    const devTools = await foyer.page.context().newCDPSession(foyer.page);
    await devTools.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
    await devTools.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
    await devTools.send("Input.insertText", { text: "日本" });
    await devTools.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
    await expect(foyer.composer).toHaveValue("日本");
    await foyer.composer.fill("שלום!");
    await expect(foyer.composer).toHaveCSS("direction", "rtl");
  });

  await test.step("edited, withdrawn, and sent in order from another chat", async () => {
    const finish = await startTurn("first");
    for (const text of ["Second", "Never", "Thrid"]) await foyer.send(text);
    await expect(queued(foyer)).toHaveText(["QueuedSecond", "QueuedNever", "QueuedThrid"]);
    await audit(foyer, "queued");
    await foyer.button("Withdraw", queued(foyer).nth(1)).click();
    await foyer.button("Edit queued message", queued(foyer).last()).click();
    await expect(foyer.composer).toHaveValue("Thrid");
    await foyer.send("Third");
    await foyer.show("New chat");
    await foyer.composer.fill("Another draft");
    model.push({ text: "Two." }, { text: "Three." });
    finish();
    await expect
      .poll(() => model.requests.map(({ messages }) => textOf(messages.at(-1))))
      .toEqual(["first", "Second", "Third"]);
    await foyer.page.getByRole("navigation").getByText("first", { exact: true }).click();
    await foyer.answered("Three.");
  });

  await test.step("an approval holds it, and a failure or Stop leaves it to the person", async () => {
    const ask = await startTurn("a call", { calls: [{ name: "notes__read", arguments: {} }] });
    await foyer.send("Later");
    ask();
    await expect(foyer.approval).toBeVisible();
    await expect(queued(foyer)).toHaveText("QueuedLater");
    model.push({ status: 400, body: { error: { message: "Not today" } } });
    await foyer.button("Allow once").click();
    await expect(queued(foyer)).toHaveText("Not sentLater");
    await foyer.button("Withdraw").click();

    await startTurn("a long one");
    await foyer.send("Kept");
    await foyer.button("Stop").click();
    await expect(queued(foyer)).toHaveText("Not sentKept");
    await audit(foyer, "held");
    expect(JSON.stringify(model.requests)).not.toMatch(/Later|Kept|Never/);
  });

  await test.step("each chat's draft is there after a restart", async () => {
    await foyer.composer.fill("Last words");
    await foyer.quit();
    await foyer.launch();
    await expect(foyer.composer).toHaveValue("Last words");
    model.push({ text: "At last." });
    await foyer.button("Send now").click();
    await foyer.answered("At last.");
    expect(lastSent(model)).toBe("Kept");
    await foyer.show("New chat");
    await expect(foyer.composer).toHaveValue("Another draft");
  });
});
