import { EventEmitter, once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { savedSettings } from "./support/model-setup.ts";
import { textOf } from "./support/scripted-model.ts";
import { stagedServer } from "./support/staged.ts";

const meterButton = (foyer) => foyer.button(/^Context and cost/);
const meterOf = ({ page }) => page.getByRole("region", { name: "Context and cost" });
const figure = (foyer, name) => meterOf(foyer).locator(`dt:text-is("${name}") + dd`);
const toolsSent = (model) => model.requests.at(-1).tools.map((it) => it.function.name);

test("a cap stops a chat until it has a price and room, and the chat can be compacted", async ({ foyer, model }) => {
  await foyer.launch({ settings: model.settings });
  await foyer.resize(800, 640);
  const { page, log } = foyer;
  const meter = meterOf(foyer);
  const cap = meter.getByLabel("Spending cap");
  await expect(meterButton(foyer), "an untouched window weighs nothing").toHaveText("");
  await meterButton(foyer).click();
  await expect(meter).toContainText("of 32,768 tokens");
  await cap.fill("-1");
  await cap.press("Enter");
  await expect(meter.getByRole("alert")).toContainText("above 0");
  await cap.fill("0.01");
  await foyer.button("Set cap").click();
  await page.keyboard.press("Escape");

  await foyer.send("First question");
  await expect(log.getByRole("alert")).toContainText("The price of scripted/test is unknown");
  await foyer.button("Set a price", log).click();
  const form = page.getByRole("form", { name: "Price" });
  await expect(form.getByLabel("Model")).toHaveValue("scripted/test");
  await expect(form.getByLabel("Input")).toBeFocused();
  await form.getByLabel("Input").fill("0");
  await form.getByLabel("Output").fill("100");
  await audit(foyer, "price form");
  await foyer.button("Save", form).click();
  await expect(page.getByRole("group", { name: "Price of scripted/test" })).toContainText("Input $0 · Output $100");

  await foyer.button(/^First question/, page.getByRole("navigation")).click();
  model.push({ text: "Long answer. ".repeat(100) });
  await foyer.button("Continue").click();
  await foyer.answered("329 out · $0.0329");
  await expect(meterButton(foyer)).toContainText("$0.0329");
  await foyer.send("Second question");
  await expect(log.getByRole("alert")).toContainText("its cap is $0.01");
  await foyer.button("Change the cap").click();
  await expect(figure(foyer, "Tokens out")).toHaveText("329");
  await expect(figure(foyer, "Cost")).toHaveText("$0.0329");
  await audit(foyer, "meter");
  await cap.fill("5");
  await foyer.button("Change cap").click();
  await expect(meter).toContainText("once this chat has cost $5.00");
  await page.keyboard.press("Escape");
  model.push({ text: "Short answer." });
  await foyer.button("Continue").click();
  await foyer.answered("Short answer.");

  const gate = new EventEmitter();
  model.push({ text: "Two questions were answered.", hold: once(gate, "open") });
  await meterButton(foyer).click();
  await foyer.button("Remove cap").click();
  await expect(meter).toContainText("This chat has no cap.");
  await expect(figure(foyer, "History")).toHaveText(/^\d{3}$/);
  await foyer.button("Compact now").click();
  await expect(log).toContainText("Summarising earlier messages…");
  gate.emit("open");
  await foyer.button("Earlier messages summarised as you asked").click();
  await expect(log.getByRole("article", { name: "Compaction" })).toContainText("Two questions were answered.");
  await expect(log).toContainText("Long answer.");
  await audit(foyer, "compaction");
  await meterButton(foyer).click();
  await expect(figure(foyer, "History")).toHaveText(/^\d{2}$/);

  await foyer.show("Settings");
  await foyer.button("Remove", page.getByRole("group", { name: "Price of scripted/test" })).click();
  await expect.poll(() => savedSettings(foyer).prices?.["scripted/test"]).toBeUndefined();
});

test("tools are pinned or searched for, and Foyer's own calls read plainly", async ({ foyer, model }) => {
  const widgets = Array.from({ length: 150 }, (_, index) => ({ name: `widget_${index}` }));
  const shop = stagedServer(foyer.scratch, "shop", {
    tools: [{ name: "orders", reply: "order\n".repeat(9_000) }, ...widgets],
  });
  writeFileSync(
    join(foyer.home, "rules.json"),
    JSON.stringify({ rules: [{ action: "allow", server: "*", tool: "*" }] }),
  );
  await foyer.launch({ servers: { shop: shop.entry }, settings: model.settings });
  await foyer.serversReady(1);
  const { page, log } = foyer;
  const menu = page.getByRole("region", { name: "Tools in this chat" });
  await foyer.button("Tools").click();
  await expect(menu).toContainText("The model searches among 151 tools.");
  await foyer.button(/^shop/, menu).click();
  await foyer.button("Pin shop orders").click();
  await expect.poll(() => savedSettings(foyer).pinnedTools).toEqual(["shop/orders"]);
  await audit(foyer, "tools menu");
  await menu.getByLabel("How the model gets tools").selectOption("Always send all");
  await expect(menu).not.toContainText("The model searches");

  await foyer.show("Settings");
  await page.getByLabel("How the model gets tools").selectOption("Always search");
  await page.getByLabel("Choose a server").selectOption("shop");
  await page.getByLabel("Choose a tool").selectOption("widget_7");
  await foyer.button("Pin").click();
  await page.getByRole("switch", { name: "Let the model compute on results" }).click();
  await audit(foyer, "tool settings");
  await foyer.button("Unpin shop/orders").click();
  await expect
    .poll(() => savedSettings(foyer))
    .toMatchObject({ toolMode: "search", compute: false, pinnedTools: ["shop/widget_7"] });

  await foyer.show("New chat");
  const call = (name, values) => ({ calls: [{ name, arguments: values }] });
  const reading = call("read_result", { find: "order" });
  const gate = new EventEmitter();
  model.push(
    call("search_tools", { query: "orders" }),
    call("call_tool", { name: "shop__orders", arguments: {} }),
    { ...reading, text: "Let me look.", hold: once(gate, "open") },
    { text: "Many orders." },
  );
  await foyer.send("Count the orders");
  await expect(log).toContainText("Let me look.");
  reading.calls[0].arguments.id = /id: "(\w+)"/.exec(textOf(model.requests[2].messages.at(-1)))[1];
  gate.emit("open");
  await foyer.answered("cost unknown · 4 requests");
  expect(toolsSent(model)).toEqual(["shop__widget_7", "search_tools", "call_tool", "read_result"]);
  await expect(foyer.button("Set a price", log)).toBeVisible();
  await expect(foyer.button("Looked for “order” in a stored result")).toBeVisible();
  await foyer.unfold();
  await foyer.button("Searched the tools for “orders”").click();
  await expect(log).toContainText("shop__orders");
  await meterButton(foyer).click();
  await expect(figure(foyer, "shop")).toHaveText(/^[1-9]/);
  await expect(figure(foyer, "Cost")).toHaveText("unknown");
  await audit(foyer, "own calls");
});
