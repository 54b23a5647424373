import { join } from "node:path";
import { expect, test } from "vitest";
import { projectHost } from "../../../../e2e/support/project.ts";
import { exportChat } from "./export.ts";

const work = (server) => ({ calls: [{ name: `${server}__work`, arguments: {} }] });
const off = (server) => ({ server, tool: null });

function load({ home, api }, file) {
  home.write("chat.json", file);
  return api.chats.import(join(home.path, "chat.json"));
}

/** A chat of `shop` that has read from its server. */
async function exported(afterwards = (_host, _chatId) => {}) {
  const host = await projectHost();
  host.local.push(work("inside"));
  const { chat } = await host.begin();
  afterwards(host, chat.id);
  return { host, file: exportChat(host.store, chat.id) };
}

test("a chat comes back into its project with no limit of its own, and with none of the project's flows", async () => {
  const { host, file } = await exported();
  const chat = await load(host, file);
  expect(chat).toMatchObject({ project: "shop", providers: null, knownServers: null });
  expect(Object.fromEntries(host.scopes.of(chat.id).carried)).toEqual({ "@imported": "outside", inside: "outside" });
});

test("a project of the same name that allows more gives an imported chat none of that", async () => {
  const { file } = await exported();
  const other = await projectHost({ shop: { servers: ["inside", "outside"], providers: undefined } });
  const { id } = await load(other, file);
  expect(other.scopes.of(id)).toMatchObject({ providers: ["local"], switchedOff: [off("outside")] });
});

test("where its project is missing the chat can only be read, and once moved it keeps that project's limits", async () => {
  const { host, file } = await exported();
  const { id } = await load(host, { ...file, project: "elsewhere" });
  await expect(host.say("More", id)).rejects.toThrow("is gone");
  host.api.projects.moveChat(id, null);
  expect(host.scopes.of(id)).toMatchObject({ providers: ["local"], switchedOff: [off("outside")] });
});

test("a moved chat keeps its limit, and what it read in its project still gains no flow", async () => {
  const { host, file } = await exported(({ api }, chatId) => api.projects.moveChat(chatId, null));
  const { id } = await load(host, file);
  host.local.push(work("outside"));
  expect((await host.say("More", id)).waiting).toMatchObject([{ reason: expect.stringContaining("inside") }]);
  expect(host.scopes.of(id).providers).toEqual(["local"]);
});

test("a narrowed chat gains no server, and one from the first release none after its import", async () => {
  const host = await projectHost();
  const { chat } = await host.say("Go", null, { switchedOff: [off("outside")] });
  const file = exportChat(host.store, chat.id);
  const { knownServers, project, providers, projectLimits, carriedSources, ...released } = file;
  const [old, whole] = [await load(host, released), await load(host, { ...released, switchedOff: [] })];
  host.home.setServers({ ...host.entries, late: host.entries.inside });
  const switches = [await load(host, file), old, whole].map(({ id }) => host.scopes.of(id).switchedOff);
  expect(switches).toEqual([[off("outside"), off("late")], [off("outside"), off("late")], []]);
});
