import type { MenuItemConstructorOptions as Item } from "electron";
import type { MenuEntry, MenuName } from "../../shared/ipc-desktop.ts";

const SETTINGS = "go.settings";

/** Puts a line between the groups that have items. */
export function separated(...groups: Item[][]): Item[] {
  return groups
    .filter((group) => group.length > 0)
    .flatMap((group, index): Item[] => (index === 0 ? group : [{ type: "separator" }, ...group]));
}

function roles(...names: Item["role"][]): Item[] {
  return names.map((role) => ({ role }));
}

/** The page's commands, among the items that the platform's people expect. */
export function menuTemplate(entries: MenuEntry[], isMac: boolean, choose: (id: string) => void): Item[] {
  function itemOf({ id, title, shortcut, applies, isOn }: MenuEntry): Item {
    return {
      id,
      label: title,
      accelerator: shortcut?.replace("Mod", "CmdOrCtrl"),
      enabled: applies,
      ...(isOn !== undefined && { type: "checkbox", checked: isOn }),
      click: (item) => {
        // The tick is the page's to change: it may ask first, or the choice may be the current one.
        if (isOn !== undefined) item.checked = !item.checked;
        choose(id);
      },
    };
  }

  function menu(name: MenuName, before: Item[][], after: Item[][]): Item {
    const own = entries.filter((entry) => entry.menu === name && entry.id !== SETTINGS);
    const groups = [...Map.groupBy(own, ({ group }) => group).values()].map((group) => group.map(itemOf));
    return { label: isMac ? name : `&${name}`, submenu: separated(...before, ...groups, ...after) };
  }

  const settings = entries.filter(({ id }) => id === SETTINGS).map(itemOf);
  const shared = [
    menu("Edit", [roles("undo", "redo"), roles("cut", "copy", "paste", "selectAll")], []),
    menu("View", [], [roles("togglefullscreen")]),
    menu("Chat", [], []),
    menu("Go", [], []),
  ];
  if (!isMac) {
    const file = menu("File", [], [settings, roles("quit")]);
    return [file, ...shared, menu("Help", [], [roles("toggleDevTools", "about")])];
  }
  const hiding = roles("hide", "hideOthers", "unhide");
  return [
    { label: "Foyer", submenu: separated(roles("about"), settings, roles("services"), hiding, roles("quit")) },
    menu("File", [], [roles("close")]),
    ...shared,
    { role: "windowMenu" },
    { ...menu("Help", [], [roles("toggleDevTools")]), role: "help" },
  ];
}
