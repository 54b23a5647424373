import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "./support/app.ts";
import { filesystemEntry } from "./support/servers.ts";
import { stagedServer } from "./support/staged.ts";

test("a real file is edited from a nested form by keyboard, which keeps what was typed", async ({ foyer }) => {
  const path = foyer.file("cart.js");
  writeFileSync(path, "const tax = 0.19;\n");
  await foyer.launch({ servers: { files: filesystemEntry(foyer.scratch) } });
  const { keyboard } = foyer.page;
  await foyer.show("Servers");
  await foyer.button(/^edit_file /).click();
  const form = foyer.page.getByRole("group", { name: "Run edit_file" });
  const field = (name) => form.getByRole("textbox", { name, exact: true });
  await field("path").fill(path);
  for (const [before, after] of [
    ["const", "let"],
    ["0.19", "0.21"],
  ]) {
    await foyer.button("Add item to edits").press("Enter");
    await keyboard.type(before);
    await keyboard.press("Tab");
    await keyboard.type(after);
  }
  await foyer.button("Remove edits.0").press("Enter");
  await expect(foyer.button("Add item to edits")).toBeFocused();

  await foyer.show("Settings");
  await foyer.show("Servers");
  await field("edits.0.newText").press("ControlOrMeta+Enter");
  await expect(form.locator("[aria-live=polite]")).toContainText("const tax = 0.21;");
  expect(readFileSync(path, "utf8")).toBe("const tax = 0.21;\n");

  await form.getByLabel("Type of edits", { exact: true }).selectOption("JSON");
  await field("edits").fill('[{"oldText": "tax"}]');
  await form.getByLabel("Type of edits", { exact: true }).selectOption("list");
  await foyer.button("Run", form).click();
  await expect(field("edits.0.newText")).toBeFocused();
  await expect(field("edits.0.newText")).toHaveAccessibleDescription(/edits\.0\.newText is required/);
  await expect(form.locator("[aria-live=polite]")).toBeHidden();
});

test("Edit takes a Python server's schema, and sends nothing changed but what was changed", async ({
  foyer,
  model,
}) => {
  const optional = (schema) => ({ anyOf: [schema, { type: "null" }], default: null });
  const text = optional({ type: "string" });
  const properties = {
    body: { type: "string" },
    assignee: text,
    milestone: text,
    reason: text,
    level: optional({ $ref: "#/$defs/Level" }),
    labels: optional({ type: "array", items: { type: "string" } }),
    headers: { type: "object", additionalProperties: { type: "integer" } },
  };
  const inputSchema = { type: "object", properties, $defs: { Level: { enum: ["low", "high"] } } };
  const tracker = stagedServer(foyer.scratch, "tracker", { tools: [{ name: "file", inputSchema }] });
  const kept = { labels: ["bug"], unknown: { deep: [null, ""] } };
  const proposed = { ...kept, body: "one\r\ntwo\u200b", assignee: null, milestone: "v2", headers: { a: 1 } };
  model.push({ calls: [{ name: "tracker__file", arguments: proposed }] }, { text: "Finished." });
  await foyer.launch({ servers: { tracker: tracker.entry }, settings: model.settings });
  await foyer.serversReady(1);
  await foyer.resize(800, 560);
  await foyer.send("File it");
  await foyer.button("Edit").click();

  const field = (name) => foyer.approval.getByLabel(name, { exact: true });
  await expect(field("unknown.deep.1")).toBeVisible();
  expect((await foyer.approval.locator(".approval-body").boundingBox()).height).toBeGreaterThan(160);
  await field("body").fill(`${await field("body").inputValue()}\nthree`);
  await field("assignee").fill("hello");
  await field("Type of milestone").selectOption("null");
  await field("Type of reason").selectOption("text");
  await field("level").selectOption("high");
  for (const type of ["null", "JSON", "not set", "list"]) await field("Type of labels").selectOption(type);
  await foyer.button("Add field to headers").click();
  await foyer.page.keyboard.type("retries");
  await field("headers.retries").fill("x");
  await expect(field("headers.retries")).toHaveAccessibleDescription(/must be a number/);
  await field("headers.retries").fill("2.5");
  await foyer.button("Allow once").click();
  await expect(field("headers.retries")).toHaveAccessibleDescription(/must be integer/);
  await field("headers.retries").fill("3");
  await foyer.button("Allow once").click();
  await foyer.answered("Finished.");
  const changed = { assignee: "hello", milestone: null, reason: "", level: "high", headers: { a: 1, retries: 3 } };
  expect(tracker.received()[0].arguments).toEqual({ ...kept, ...changed, body: "one\r\ntwo\u200b\r\nthree" });
});
