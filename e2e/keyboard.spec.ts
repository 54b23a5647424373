import { once } from "node:events";
import { expect, test, toolResults } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { readCalls, stdioFixture } from "./support/servers.ts";

test("a whole tool-using chat, and everything around it, works from the keyboard alone", async ({ foyer, model }) => {
  const log = foyer.file("log");
  await foyer.launch({ servers: { box: stdioFixture("modern", { log }) }, settings: model.settings });
  const { page } = foyer;
  const { keyboard } = page;
  const announcer = page.locator(".announcer");
  const palette = page.getByRole("dialog", { name: "Command palette" });
  const press = (key) => keyboard.press(key.replace("Mod", "ControlOrMeta"));

  async function say(text) {
    await expect(foyer.composer).toBeFocused();
    await keyboard.type(text);
    await press("Enter");
  }

  async function tabTo(control, key = "Tab") {
    for (let presses = 0; presses < 20; presses++) {
      if (await control.evaluate((element) => element === document.activeElement)) break;
      await press(key);
    }
    await expect(control).toBeFocused();
    await expect(control).toHaveCSS("outline-style", "solid");
  }

  async function find(words, first) {
    await press("Mod+K");
    await expect(palette.getByRole("combobox")).toBeFocused();
    await keyboard.type(words);
    await expect(palette.getByRole("option", { selected: true })).toContainText(first);
  }

  await test.step("a call that waits in another chat is announced, reached and allowed", async () => {
    const thinking = new AbortController();
    const calls = [{ name: "box__write_note", arguments: { text: "Milk" } }];
    model.push({ text: "One moment.", hold: once(thinking.signal, "abort"), calls }, { text: "It is noted." });
    await say("Note the shopping");
    await expect(foyer.log).toContainText("One moment.");
    await expect(foyer.log).toHaveAttribute("aria-live", "off");
    await expect(page).toHaveTitle("Note the shopping – Foyer");
    await press("Mod+N");
    await expect(page).toHaveTitle("Foyer");
    thinking.abort();
    await expect(announcer).toContainText("A call waits for approval in “Note the shopping”");

    await press("Mod+J");
    await expect(foyer.card("box", "write_note")).toBeFocused();
    for (const key of ["Enter", "Mod+Enter", "Space", "Mod+J", "Escape", "Escape"]) await press(key);
    await expect(foyer.composer).toBeFocused();
    await press("Shift+F6");
    await expect(foyer.card("box", "write_note")).toBeFocused();
    await tabTo(foyer.button("Allow once"));
    expect(readCalls(log)).toEqual([]);
    await press("Enter");
    await expect(announcer).toHaveText("The answer is complete.");
    expect(readCalls(log).map((call) => call.arguments)).toEqual([{ text: "Milk" }]);
    expect(toolResults(model)).toHaveLength(1);
  });

  await test.step("F6 goes round the window, and the call's result opens", async () => {
    await expect(foyer.composer).toBeFocused();
    await press("F6");
    await expect(page.getByRole("navigation").getByRole("button").first()).toBeFocused();
    await press("F6");
    await expect(foyer.log).toBeFocused();
    await tabTo(foyer.callLine("write_note"));
    await press("Enter");
    await expect(foyer.callLine("write_note")).toHaveAttribute("aria-expanded", "true");
    await press("Mod+L");
  });

  await test.step("Escape closes what is open first, and then stops the turn, as its shortcut does", async () => {
    for (const key of ["Escape", "Mod+."]) {
      model.push({ text: `Until ${key}`, hold: new Promise(() => {}) });
      await say("Go on");
      await expect(foyer.log).toContainText(`Until ${key}`);
      await find("stop", "Stop the turn");
      await press("Escape");
      await expect(foyer.composer).toBeFocused();
      await expect(foyer.button("Stop")).toBeVisible();
      await press(key);
      await expect(foyer.button("Stop")).toBeHidden();
      await expect(announcer).toHaveText("The answer was stopped.");
    }
  });

  await test.step("the palette finds servers, chats and models", async () => {
    await find("box server", "box");
    await press("Enter");
    await expect(page.getByRole("region", { name: "box" })).toBeVisible();
    await expect(page.getByRole("main")).toBeFocused();
    await find("noted", "Note the shopping");
    await press("Enter");
    await expect(foyer.log).toContainText("It is noted.");
    await expect(foyer.composer).toBeFocused();
    await find("test model", "Model at");
    await press("Enter");
    await press("Mod+Shift+M");
    await expect(page.getByRole("option", { name: /^test/ }).locator(".lucide-check")).toBeVisible();
    await press("Escape");
    await find("", "New chat");
    await audit(foyer, "the palette");
    await press("Escape");
  });

  await test.step("the list of shortcuts names each once, and holds the others back", async () => {
    await press("Mod+L");
    await press("Mod+/");
    const list = page.getByRole("dialog", { name: "Keyboard shortcuts" });
    await expect(list).toContainText("Waiting approval or question");
    const keys = await list.locator("kbd").allTextContents();
    expect(keys).toEqual([...new Set(keys)]);
    await audit(foyer, "the shortcuts");
    await press("Mod+N");
    await press("Escape");
    await expect(foyer.composer).toBeFocused();
    await expect(foyer.log).toContainText("It is noted.");
  });
});
