import { expect, test } from "./support/app.ts";
import { textOf } from "./support/scripted-model.ts";
import { readLog, stdioFixture } from "./support/servers.ts";

const forever = new Promise(() => {});
const echo = (text) => ({ calls: [{ name: "box__echo", arguments: { text } }] });

function gate() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

test("Stop ends an answer and a running call, and the chat stays usable", async ({ foyer, model }) => {
  const log = foyer.file("log");
  model.push(
    { reasoning: "A private thought.", text: "Half an answer", hold: forever },
    { reasoning: "This takes four steps.", calls: [{ name: "box__slow", arguments: { steps: 4, ms: 600_000 } }] },
    { text: "Still here." },
  );
  await foyer.launch({ servers: { box: stdioFixture("modern", { log }) }, settings: model.settings });
  await foyer.send("Talk");
  await expect(foyer.log).toContainText("Half an answer");
  await expect(foyer.log).not.toContainText("A private thought.");
  await foyer.button("Stop").click();
  await expect.poll(() => model.aborted).toBe(1);
  await foyer.answered("This answer was cut short.");
  await foyer.button("Reasoning").click();
  await expect(foyer.log).toContainText("A private thought.");

  await foyer.send("Work");
  await expect(foyer.log).toContainText("This takes four steps.");
  await foyer.button("Allow once").click();
  await expect(foyer.log.getByRole("progressbar")).toBeVisible();
  await expect(foyer.log).not.toContainText("This takes four steps.");
  await expect(foyer.log).toContainText("25% · Step 1 of 4");
  await foyer.button("Stop").click();
  await expect.poll(() => readLog(log)).toContainEqual({ event: "cancelled", tool: "slow" });
  await foyer.answered("Cancelled");

  await foyer.send("Are you there?");
  await foyer.answered("Still here.");
});

test("a turn pauses at the step limit and goes on with Continue", async ({ foyer, model }) => {
  model.push(echo("one"), echo("two"), { text: "Finished." });
  await foyer.launch({ servers: { box: stdioFixture("modern") }, settings: { ...model.settings, stepLimit: 2 } });
  await foyer.send("Loop");
  await foyer.button("Allow for this chat").click();
  await expect(foyer.log).toContainText("Paused at the step limit");
  expect(model.requests).toHaveLength(2);
  await foyer.button("Continue").click();
  await foyer.answered("Finished.");
});

test("several chats run at once, each with its own mark and draft", async ({ foyer, model }) => {
  const { opened, open } = gate();
  model.push({ text: "Alpha is writing", hold: opened }, echo("beta"), { text: "Gamma answered." });
  await foyer.launch({ servers: { box: stdioFixture("modern") }, settings: model.settings });
  await foyer.send("Alpha");
  await expect(foyer.log).toContainText("Alpha is writing");
  await foyer.composer.fill("An unsent thought");
  await foyer.show("New chat");
  await foyer.send("Beta");
  await expect(foyer.approval).toBeVisible();
  await foyer.show("New chat");
  await foyer.send("Gamma");
  await foyer.answered("Gamma answered.");
  await expect(foyer.approval).toBeHidden();
  await expect(foyer.button("Beta Waiting for approval")).toBeVisible();

  await foyer.button("Alpha Running").click();
  await expect(foyer.log.getByRole("article", { name: "Assistant" })).toHaveText("Alpha is writing");
  await expect(foyer.composer).toHaveValue("An unsent thought");
  open();
  await expect(foyer.button("Alpha")).toBeVisible();

  await foyer.page.reload();
  await expect(foyer.page.getByRole("heading", { level: 1 })).toHaveText("Alpha");

  await foyer.show("New chat");
  await foyer.composer.fill("Half a question");
  await foyer.quit();
  await foyer.launch();
  await expect(foyer.composer).toHaveValue("Half a question");
});

test("the composer keeps its text through an input method's Enter and a failed send", async ({ foyer, model }) => {
  model.push({ text: "Received." });
  await foyer.launch({ servers: { box: stdioFixture("modern") }, settings: model.settings });
  await foyer.serversReady(1);
  await foyer.composer.fill("にほん");
  await foyer.composer.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await foyer.composer.press("Shift+Enter");
  await foyer.composer.pressSequentially("see @chang");
  await foyer.page.getByRole("option", { name: /Changelog/ }).click();
  await expect(foyer.composer).toHaveValue("にほん\nsee ");

  foyer.writeServers({});
  await expect(foyer.button("Servers")).toBeVisible();
  await foyer.composer.press("Enter");
  await expect(foyer.page.getByRole("alert")).toContainText("box");
  await expect(foyer.composer).toHaveValue("にほん\nsee ");

  await foyer.button("Remove Changelog").click();
  await foyer.composer.press("Enter");
  await foyer.answered("Received.");
  expect(model.requests.map(({ messages }) => textOf(messages.at(-1)).trim())).toEqual(["にほん\nsee"]);
});

/** Leaves a chat to reopen, and reloads. No real key can be timed to fall before the core's answers, but `act` does. */
async function actBeforeTheCore(foyer, model, act) {
  model.push({ text: "Noted." });
  await foyer.launch({ settings: model.settings });
  await foyer.send("Alpha");
  await foyer.answered("Noted.");
  await foyer.show("New chat");
  await foyer.composer.fill("Saved");
  await foyer.button(/^Alpha/).click();
  await foyer.answered("Noted.");
  await foyer.page.addInitScript(`document.addEventListener("DOMContentLoaded", ${act})`);
  await foyer.page.reload();
  await expect(foyer.composer).toBeFocused();
  await expect(foyer.page.getByRole("heading", { level: 1 })).toHaveText("New chat");
}

test("what is typed before the core has answered stays in the new chat, unsent", async ({ foyer, model }) => {
  await actBeforeTheCore(foyer, model, async () => {
    document.execCommand("insertText", false, "Ask ");
    document.execCommand("insertText", false, "@");
    await Promise.resolve();
    // A picker's list is on its way, which would otherwise hold this Enter until it has come.
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  });
  await expect(foyer.composer).toHaveValue("Saved\n\nAsk @");
  model.push({ text: "Sent once." });
  await foyer.send("Later");
  await foyer.answered("Sent once.");
  expect(JSON.stringify(model.requests)).not.toContain("Saved");
});

test("a file that is pasted before the core has answered stays in sight", async ({ foyer, model }) => {
  await actBeforeTheCore(foyer, model, () => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File(["Disk full"], "early.log"));
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await expect(foyer.page.locator(".composer")).toContainText("early.log");
});

test("the view follows the stream until the person scrolls up", async ({ foyer, model }) => {
  const { opened, open } = gate();
  const paragraphs = (word) => Array.from({ length: 80 }, (_, index) => `${word} ${index + 1}.`).join("\n\n");
  model.push({ text: paragraphs("First"), hold: opened, calls: [{ name: "missing", arguments: {} }] });
  model.push({ text: paragraphs("Second") });
  await foyer.launch({ settings: model.settings });
  await foyer.send("Write a lot");
  await expect(foyer.log.getByText("First 80.")).toBeInViewport();

  await foyer.log.hover();
  await foyer.page.mouse.wheel(0, -100_000);
  await expect(foyer.log.getByText("First 1.")).toBeInViewport();
  open();
  await foyer.answered("Second 80.");
  await expect(foyer.log.getByText("First 1.")).toBeInViewport();
  // With no room beside the text, the button is the log's lower edge.
  await foyer.resize(800, 560);
  const [log, jump] = [await foyer.log.boundingBox(), await foyer.button("Jump to latest").boundingBox()];
  expect([jump.width, jump.y + jump.height]).toEqual([log.width, log.y + log.height]);
  await foyer.button("Jump to latest").click();
  await expect(foyer.log.getByText("Second 80.")).toBeInViewport();
});
