import { expect, test } from "vitest";
import { menuTemplate } from "./menu-template.ts";

function outline(isMac) {
  const entries = [
    { id: "chat.new", title: "New chat", menu: "File" as const, applies: true },
    { id: "go.settings", title: "Settings", menu: "Go" as const, applies: true },
  ];
  return menuTemplate(entries, isMac, () => {}).map(({ label, role, submenu = [] }) => {
    const items = Array.isArray(submenu) ? submenu.map((item) => item.label ?? item.role ?? "|") : [];
    return `${label ?? role}: ${items.join(" ")}`;
  });
}

test("Settings and Quit are in the app's menu on a Mac, and under File elsewhere", () => {
  expect(outline(true).slice(0, 2)).toEqual([
    "Foyer: about | Settings | services | hide hideOthers unhide | quit",
    "File: New chat | close",
  ]);
  expect(outline(false)[0]).toBe("&File: New chat | Settings | quit");
});
