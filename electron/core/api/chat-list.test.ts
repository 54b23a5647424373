import { expect, test } from "vitest";
import { openHost, scratchHome } from "../../../e2e/support/host.ts";

/** Each name's chats are "NAME 1" and so on, the last one the latest. */
function hostWith(counts: Record<string, number>) {
  const home = scratchHome();
  home.write("projects.json", { projects: { old: { servers: [], providers: ["local"] }, busy: { servers: [] } } });
  const { api, store } = openHost(home);
  const ids = new Map<string, string>();
  store.transaction(() => {
    for (const [name, count] of Object.entries(counts))
      for (let number = 1; number <= count; number++)
        ids.set(`${name} ${number}`, store.chats.create(`${name} ${number}`, name === "none" ? null : name));
  });
  const titles = (project, projectLimits?) =>
    api.chats
      .recent({ limit: 2, projectLimits })
      .chats.filter((chat) => chat.project === project)
      .map(({ title }) => title);
  return { api, store, ids, titles };
}

test("a busy project crowds out neither another's chats nor those of none", () => {
  const { api, titles } = hostWith({ old: 2, none: 3, busy: 60 });
  expect(titles("old")).toEqual(["old 2", "old 1"]);
  expect(titles(null)).toEqual(["none 3", "none 2"]);
  expect(titles("busy")).toEqual(["busy 60", "busy 59", "busy 58", "busy 57", "busy 56"]);
  expect(titles("busy", [["busy", 25]])).toHaveLength(25);
  expect(api.chats.recent({ limit: 2 }).hasMore).toBe(true);
  expect(api.chats.recent({ limit: 3 }).hasMore).toBe(false);
});

test("a pinned chat is listed once, however old, and a deleted one is not counted", async () => {
  const { api, ids, titles } = hostWith({ busy: 9 });
  for (const title of ["busy 1", "busy 9"]) api.chats.pin(ids.get(title), true);
  await api.chats.delete(ids.get("busy 8"));
  expect(titles("busy")).toEqual(["busy 9", "busy 1", "busy 7", "busy 6", "busy 5", "busy 4", "busy 3"]);
  expect(api.chats.recent({ limit: 2 }).totals).toEqual([["busy", 8]]);
});

test("a chat whose project is gone is still listed, and is told the limit that a move leaves it", () => {
  const { api, store, ids, titles } = hostWith({ old: 1 });
  const chatId = ids.get("old 1");
  store.sources.add(chatId, "orders");
  api.projects.remove("old");
  expect(titles("old")).toEqual(["old 1"]);
  expect(api.projects.carried(chatId)).toEqual({ providers: ["local"], sources: ["orders"] });
  api.projects.moveChat(chatId, "busy");
  expect(api.chats.get(chatId).providers).toEqual(["local"]);
});
