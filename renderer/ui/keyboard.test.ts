import { expect, test } from "vitest";
import { isPressed, shortcutLabel } from "./keyboard.ts";

const NOTHING_HELD = { code: "", ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };

test.each([
  ["Control on Linux", "Mod+N", { key: "n", ctrlKey: true }, false, true],
  ["Control on a Mac, where it moves the caret", "Mod+N", { key: "n", ctrlKey: true }, true, false],
  ["Command on a Mac", "Mod+N", { key: "n", metaKey: true }, true, true],
  ["an extra Shift", "Mod+F", { key: "F", ctrlKey: true, shiftKey: true }, false, false],
  ["Caps Lock", "Mod+F", { key: "F", ctrlKey: true }, false, true],
  ["a Russian layout", "Mod+K", { key: "л", code: "KeyK", ctrlKey: true }, false, true],
  ["Dvorak's letter in K's place", "Mod+K", { key: "t", code: "KeyK", ctrlKey: true }, false, false],
  ["a German slash", "Mod+/", { key: "/", ctrlKey: true, shiftKey: true }, false, true],
  ["a French digit", "Mod+1", { key: "1", ctrlKey: true, shiftKey: true }, false, true],
  ["plus for zoom", "Mod+=", { key: "+", ctrlKey: true, shiftKey: true }, false, true],
  ["AltGr", "Mod+2", { key: "2", ctrlKey: true, altKey: true }, false, false],
  ["Shift with a named key", "F6", { key: "F6", shiftKey: true }, false, false],
])("%s", (_name, shortcut, keys, isMac, expected) => {
  expect(isPressed(shortcut, { ...NOTHING_HELD, ...keys }, isMac)).toBe(expected);
});

test("a shortcut is written as its platform does", () => {
  expect([true, false].map((isMac) => shortcutLabel("Mod+Shift+M", isMac))).toEqual(["⌘⇧M", "Ctrl+Shift+M"]);
});
