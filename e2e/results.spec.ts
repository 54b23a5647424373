import { readFileSync } from "node:fs";
import { expect, test, toolResults } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { overhear } from "./support/model-setup.ts";
import { stdioFixture } from "./support/servers.ts";
import { stagedServer } from "./support/staged.ts";

const call = (tool, values = {}) => ({ name: `box__${tool}`, arguments: values });

test("each kind of problem has its own look, and each reaches the model", async ({ foyer, model }) => {
  const calls = ["fail", "protocol_error", "hang"].map((tool) => call(tool));
  model.push({ calls: [...calls, call("write_note", { text: "no" }), call("echo", { text: 5 })] }, { text: "Noted." });
  const box = { ...stdioFixture("legacy"), timeoutSeconds: 3 };
  await foyer.launch({ servers: { box }, settings: model.settings });
  await foyer.send("Try everything");
  await expect(foyer.approval).toHaveAccessibleName("Approve 4 tool calls");
  await foyer.button("Deny", foyer.card("box", "write_note")).click();
  await foyer.button("Allow all 3").click();
  await foyer.answered("Noted.");

  const labels = {
    fail: "Tool error",
    protocol_error: "Protocol error",
    hang: "Timed out, outcome unknown",
    write_note: "Denied",
    echo: "Invalid arguments",
  };
  const icons = new Set();
  for (const [tool, label] of Object.entries(labels)) {
    await expect(foyer.callLine(tool)).toContainText(label);
    icons.add(await foyer.callLine(tool).locator("svg").first().innerHTML());
    await foyer.callLine(tool).click();
  }
  expect(icons.size).toBe(5);
  await expect(foyer.log).toContainText("The tool failed on purpose.");
  await expect(foyer.log).toContainText("The server broke on purpose.");
  expect(toolResults(model)).toEqual(
    [/failed on purpose/, /broke on purpose/, /unknown/i, /denied|declined/i, /string/].map(expect.stringMatching),
  );
});

test("every kind of content displays, and a long result comes in portions", async ({ foyer, model }) => {
  const calls = [call("media"), call("structured", { valid: false }), call("big", { bytes: 200_000 })];
  model.push({ calls }, { text: "Seen." });
  await foyer.launch({ servers: { box: stdioFixture("modern") }, settings: model.settings });
  await foyer.send("Show me");
  await foyer.button("Allow all 3").click();
  await foyer.answered("Seen.");
  await expect(foyer.log).not.toContainText("One block of every kind.");

  await expect(foyer.log.getByRole("img", { name: "From media" })).toHaveJSProperty("naturalWidth", 96);
  await foyer.callLine("media").click();
  await expect(foyer.log).toContainText("One block of every kind.");
  await expect(foyer.log.getByRole("img", { name: /image\/png/ })).toHaveJSProperty("naturalWidth", 96);
  await expect(foyer.log.locator("audio")).toHaveJSProperty("duration", 0.25);
  await expect(foyer.log).toContainText("fixture://readme");
  await expect(foyer.log.getByRole("figure", { name: "fixture://embedded" })).toContainText("Embedded text.");
  await foyer.button("Open in viewer").click();
  const viewer = foyer.page.getByRole("dialog");
  await expect(viewer).toContainText("One block of every kind.");
  await viewer.getByLabel("Part").selectOption("1");
  await expect(viewer.getByRole("img", { name: /image\/png/ })).toHaveJSProperty("naturalWidth", 96);
  await foyer.button("Close", viewer).click();

  await expect(foyer.callLine("structured")).toContainText("1 warning");
  await foyer.callLine("structured").click();
  await expect(foyer.log.getByRole("figure", { name: "Structured content" })).toContainText('"temperature": "warm"');

  await foyer.callLine("big").click();
  await expect(foyer.log).toContainText("The model was sent a shortened version.");
  await expect(foyer.log).toContainText("6,000 of 200,000 characters");
  await expect(foyer.log).not.toContainText("line 1000:");
  await foyer.button("Show more").click();
  await expect(foyer.log).toContainText("line 1000:");
  expect(toolResults(model)[2]).toContain("read_result");
});

test("a huge result stays in the store until the viewer opens, finds in it and saves it", async ({ foyer, model }) => {
  // More lines than Chromium's tallest element could hold.
  const text = `${"ok\n".repeat(1_800_000)}FATAL one\n${"ok\n".repeat(50)}fatal two`;
  const orders = Array.from({ length: 500 }, (_, id) => ({ id, buyer: { name: `<b>Buyer ${id}</b>` } }));
  const tools = [
    { name: "logs", reply: text },
    { name: "orders", reply: JSON.stringify(orders) },
  ];
  const box = stagedServer(foyer.scratch, "box", { tools, resources: { "x://stock.csv": "item,left\nbolt,7" } });
  model.push({ calls: [call("logs"), call("orders")] }, { text: "Seen." });
  await foyer.launch({ servers: { box: box.entry }, settings: model.settings });
  await foyer.resize(800, 640);
  await foyer.serversReady(1);
  const heard = await overhear(foyer);
  const { page } = foyer;
  await foyer.composer.pressSequentially("@stock");
  await page.getByRole("option", { name: /stock/ }).click();
  await foyer.send("Show me");
  await foyer.button("Allow all 2").click();
  await foyer.answered("Seen.");
  const viewer = page.getByRole("dialog");
  const find = viewer.getByRole("textbox", { name: "Find" });
  const current = viewer.locator('[data-mark="current"]');
  const open = () => foyer.button("Open in viewer").first().click();

  await foyer.unfold();
  await foyer.callLine("logs").click();
  await expect(foyer.log).toContainText("The model was sent a shortened version.");
  expect(await heard()).not.toContain("FATAL");
  await open();
  await expect(viewer).toContainText("This is all of it. The model was sent only part.");
  await expect(viewer).toContainText("1,800,052 lines");
  await expect(find).toBeFocused();
  await find.fill("fatal");
  await expect(viewer).toContainText("1 of 2");
  await expect(viewer).toContainText("1800001FATAL one");
  await expect(current).toBeInViewport();
  await find.press("Enter");
  await expect(current).toHaveText("fatal");
  await expect(current).toBeInViewport();
  await audit(foyer, "viewer text");
  await foyer.button("Previous match").click();
  await expect(current).toHaveText("FATAL");
  const saved = foyer.file("saved.txt");
  await foyer.chooseFile(saved);
  await foyer.button("Save…").click();
  await expect(viewer).toContainText("Saved to");
  expect(readFileSync(saved, "utf8") === text).toBe(true);
  await page.keyboard.press("Escape");
  await foyer.callLine("logs").click();

  await foyer.callLine("orders").click();
  await open();
  await expect(viewer.getByRole("columnheader")).toHaveText(["Row", "id", "buyer"]);
  await find.fill("buyer 432");
  await expect(viewer.getByRole("cell", { name: "<b>Buyer 432</b>" })).toBeInViewport();
  await audit(foyer, "viewer table");
  await foyer.button("Tree").click();
  await expect(viewer).toContainText('name "<b>Buyer 432</b>"');
  await expect(current).toBeInViewport();
  await audit(foyer, "viewer tree");
  await foyer.button("432 {2 fields}").click();
  await expect(current).toBeHidden();
  await foyer.button("Close", viewer).click();

  await foyer.button(/stock.csv/, foyer.log).click();
  await open();
  await expect(viewer.getByRole("cell")).toHaveText(["1", "bolt", "7"]);
});
