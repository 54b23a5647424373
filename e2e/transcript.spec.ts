import { writeFileSync } from "node:fs";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { filesystemEntry, readCalls, stdioFixture } from "./support/servers.ts";

function allowAll(foyer, ...servers) {
  const rules = servers.map((server) => ({ action: "allow", server, tool: "*" }));
  writeFileSync(`${foyer.home}/rules.json`, JSON.stringify({ rules, flows: [] }));
}

test("a long turn folds, and its calls are still reached by keyboard, find and the audit", async ({ foyer, model }) => {
  const echo = (text) => ({ name: "box__echo", arguments: { text } });
  model.push({ calls: Array.from({ length: 80 }, (_, index) => echo(`Parcel ${index}.`)) });
  for (let step = 0; step < 32; step++) model.push({ calls: [echo(`Step ${step}.`)] });
  model.push({ calls: [{ name: "box__fail", arguments: {} }] }, { text: "Finished." });
  allowAll(foyer, "box");
  await foyer.launch({ servers: { box: stdioFixture("modern") }, settings: model.settings });
  await foyer.send("Count them");
  await foyer.answered("Finished.");
  const { page, log } = foyer;
  await page.reload();
  // The turn is longer than a page.
  await expect(log.getByText("Count them")).toBeInViewport();
  await expect(foyer.folds).toHaveAccessibleName("echo × 112 112 calls");
  await expect(foyer.callLine("echo")).toHaveCount(0);
  await expect(log.getByText("The tool failed on purpose.")).toBeVisible();

  for (const [index, line] of [foyer.folds, foyer.callLine("fail")].entries()) {
    const copy = foyer.button("Copy message", log.getByRole("article", { name: "Assistant" }).nth(index));
    const [box, beside] = [await line.boundingBox(), await copy.boundingBox()];
    expect([beside.y, beside.x >= box.x + box.width]).toEqual([box.y, true]);
  }

  await foyer.folds.press("Enter");
  await expect(foyer.callLine("echo")).toHaveCount(100);
  await foyer.button("Show more").press("Enter");
  await expect(foyer.callLine("echo")).toHaveCount(112);
  await foyer.folds.press("Enter");

  await page.keyboard.press("ControlOrMeta+F");
  await page.getByRole("textbox", { name: "Find in this chat" }).fill("Parcel 41.");
  await expect(log.locator("mark")).toBeInViewport();
  await expect(foyer.callLine("echo")).toContainText("Parcel 41.");
  await expect(foyer.folds).toContainText(["echo × 41", "echo × 70"]);
  await audit(foyer, "folded calls");

  await foyer.show("New chat");
  await foyer.button("Audit").click();
  await page.getByRole("searchbox", { name: "Search calls" }).fill("Parcel 79.");
  await expect(page.getByRole("list", { name: "Calls" }).getByRole("listitem")).toHaveCount(1);
  await foyer.button(/Parcel 79\./).click();
  await foyer.button("Open the chat").click();
  await expect(foyer.callLine("echo")).toContainText("Parcel 79.");
  await expect(foyer.callLine("echo")).toBeFocused();
  await expect(foyer.callLine("echo")).toHaveAttribute("aria-expanded", "true");
});

test("a dead server's last words and a real diff show, and a call runs again only when told", async ({
  foyer,
  model,
}) => {
  const [path, log] = [foyer.file("cart.js"), foyer.file("log")];
  writeFileSync(path, "const total = price - tax;\n");
  const edit = {
    name: "files__edit_file",
    arguments: { path, edits: [{ oldText: "price - tax", newText: "price + tax" }] },
  };
  model.push({ calls: [edit] }, { text: "Edited." });
  model.push({ calls: [{ name: "box__write_note", arguments: { text: "once" } }] });
  model.push({ calls: [{ name: "box__crash", arguments: {} }] }, { text: "It died." });
  allowAll(foyer, "box", "files");
  const servers = { files: filesystemEntry(foyer.scratch), box: stdioFixture("modern", { log }) };
  await foyer.launch({ servers, settings: model.settings });
  await foyer.serversReady(2);
  await foyer.send("Edit");
  await foyer.answered("Edited.");
  await foyer.callLine("edit_file").click();
  const result = foyer.log.locator(".stored-content");
  await expect(result.locator("del, ins")).toHaveText(["-", "+"]);
  await expect(result).not.toContainText("```");

  await foyer.show("New chat");
  await foyer.send("Break it");
  await foyer.answered("It died.");
  await expect(foyer.log).toContainText(/Server died.*exited with code 7.*Crashing on purpose\./);

  await foyer.callLine("write_note").click();
  await foyer.button("Run again…").dblclick();
  const dialog = foyer.page.getByRole("dialog", { name: "Run write_note again" });
  await expect(dialog).toContainText("This call has already run.");
  await expect(dialog.getByRole("textbox", { name: "text" })).toHaveValue("once");
  await dialog.getByRole("textbox", { name: "text" }).fill("twice");
  await audit(foyer, "running a call again");
  await foyer.button("Run again", dialog).dblclick();
  await expect(dialog.locator(".stored-content")).toBeVisible();
  expect(readCalls(log).map((call) => call.arguments.text ?? call.tool)).toEqual(["once", "crash", "twice"]);
  expect(model.requests).toHaveLength(5);
});
