import { expect, test, toolResults } from "./support/app.ts";
import { stdioFixture } from "./support/servers.ts";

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

test("every kind of content displays, and a huge result comes in portions", async ({ foyer, model }) => {
  const calls = [call("media"), call("structured", { valid: false }), call("big", { bytes: 5_000_000 })];
  model.push({ calls }, { text: "Seen." });
  await foyer.launch({ servers: { box: stdioFixture("modern") }, settings: model.settings });
  await foyer.send("Show me");
  await foyer.button("Allow all 3").click();
  await foyer.answered("Seen.");
  await expect(foyer.log).not.toContainText("One block of every kind.");

  await foyer.callLine("media").click();
  await expect(foyer.log).toContainText("One block of every kind.");
  await expect(foyer.log.getByRole("img", { name: /image\/png/ })).toHaveJSProperty("naturalWidth", 96);
  await expect(foyer.log.locator("audio")).toHaveJSProperty("duration", 0.25);
  await expect(foyer.log).toContainText("fixture://readme");
  await expect(foyer.log.getByRole("figure", { name: "fixture://embedded" })).toContainText("Embedded text.");

  await expect(foyer.callLine("structured")).toContainText("1 warning");
  await foyer.callLine("structured").click();
  await expect(foyer.log.getByRole("figure", { name: "Structured content" })).toContainText('"temperature": "warm"');

  await foyer.callLine("big").click();
  await expect(foyer.log).toContainText("The model was sent a shortened version.");
  await expect(foyer.log).toContainText("6,000 of 5,000,000 characters");
  await expect(foyer.log).not.toContainText("line 1000:");
  await foyer.button("Show more").click();
  await expect(foyer.log).toContainText("line 1000:");
  expect(toolResults(model)[2]).toContain("read_result");
});
