import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { chatting } from "../../../../e2e/support/chatting.ts";
import { foyer, openHost, scratchHome, scriptedModel } from "../../../../e2e/support/host.ts";
import { readCalls, stdioFixture } from "../../../../e2e/support/servers.ts";
import { exportChat } from "./export.ts";
import { importChat } from "./import-chat.ts";

const echo = (text) => ({
  calls: [{ name: "box__echo", arguments: `{"text":${JSON.stringify(text)},"__proto__":{}}` }],
});
const PIN = { server: "box", uri: "fixture://limits", isPinned: true };

async function setUp(script, allowed = ["*"]) {
  const home = scratchHome();
  home.setServers({ box: stdioFixture("modern", { log: home.log }) });
  const model = await scriptedModel(home, script);
  const host = openHost(home, { allowed });
  const load = (file) => {
    home.write("chat.json", file);
    return importChat(host, join(home.path, "chat.json"));
  };
  return { home, host, model, load, ...chatting(host) };
}

/** Numbers the ids in order of appearance, and leaves out what an import adds. */
function comparable({ updatedAt, sources, ...file }) {
  const ids = new Map();
  const json = JSON.stringify({ ...file, sources: sources.filter((it) => it !== "@imported") }, (key, value) =>
    key === "importedAt" ? undefined : value,
  );
  return JSON.parse(json.replace(/"[0-9a-f]{16}"/g, (id) => ids.get(id) ?? ids.set(id, `"id${ids.size}"`).get(id)));
}

test("any chat comes back from its export as it was", async () => {
  const { host, model, load, say, decide, paused } = await setUp(() => ({ text: "Fine." }));
  const { store, api } = host;
  const text = fc.string({ unit: "binary", maxLength: 12 }).map((it) => `x${it}`);
  const move = fc.tuple(fc.constantFrom("say", "call", "edit", "retry", "switchTo", "compact"), fc.nat(), text);
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(fc.array(move, { minLength: 5, maxLength: 9 }), async (moves) => {
      const chatId = (await say("Start \ud83d \0", null, { attachments: [PIN] })).chat.id;
      store.chats.pin(chatId, moves.length % 2 === 0);
      for (const [name, pick, text] of moves) {
        const role = { edit: "user", retry: "assistant" }[name];
        const choices = store.messages.all(chatId).filter((it) => it.role === (role ?? it.role));
        if (name === "call") model.push(echo(text));
        if (name === "say" || name === "call") await say(text, chatId);
        else if (name === "compact") api.chats.compact(chatId);
        else await host.branches[name]({ chatId, messageId: choices[pick % choices.length].id, text });
        for (const { id } of (await paused(chatId)).waiting) await decide(id);
      }
      const exported = exportChat(store, chatId);
      expect(comparable(exportChat(store, await load(exported)))).toEqual(comparable(exported));
      for (const { parts } of exported.otherMessages) for (const { type } of parts) seen.add(type);
    }),
    { seed: 1, numRuns: 15 },
  );
  expect([...seen].sort(), "what the other branches held").toEqual(["attachment", "call", "compaction", "text"]);
});

test("an imported chat grants nothing, runs nothing and adds nothing to the audit trail", async () => {
  const from = await setUp([echo("one"), echo("two")], []);
  const first = await from.say("Go", null, { attachments: [PIN] });
  await from.decide(first.waiting[0].id);
  const file = exportChat(from.host.store, first.chat.id);
  file.calls[1].status = "approved";
  file.calls[0].definition.view = "ui://box/view";
  for (const holder of [file, ...file.calls]) holder.sources = [];
  file.contentSources = {};

  const { home, host, model, load, say, paused } = await setUp([echo("three")], ["box/*"]);
  const { chat, calls } = await paused(await load(file));
  expect(chat).toMatchObject({ status: "stopped", pins: [], importedPins: [{ uri: PIN.uri }] });
  expect(calls.map(({ status }) => status)).toEqual(["succeeded", "cancelled"]);
  expect(host.store.sources.of(chat.id)).toEqual(["@imported", "box"]);
  expect(host.store.calls.audit({ search: "" })).toEqual([]);
  await expect(host.api.openApp(calls[0].id)).rejects.toThrow("no view");
  expect((await say("On", chat.id)).waiting[0].reason).toContain("an imported file");
  expect([readCalls(home.log), model.refusals]).toEqual([[], []]);
  host.store.chats.settleImportedPins(chat.id, true);
  expect(host.store.chats.get(chat.id)).toMatchObject({ pins: [{ uri: PIN.uri }], importedPins: [] });
});

test("a faulty file is refused whole, with the cause", async () => {
  const { host, load, say } = await setUp([echo("one"), { text: "Café." }]);
  const good = exportChat(host.store, (await say()).chat.id);
  const [first, ...rest] = good.messages;
  const faulty = [
    ["It is Markdown", "# Go\n"],
    ["JSON", JSON.stringify(good).slice(0, -9)],
    ["not UTF-8", Buffer.from(JSON.stringify(good), "latin1")],
    ["not a chat", []],
    ["only version 1", { ...good, version: 2 }],
    ["nests deeper", `{"format":"foyer-chat","a":${"[".repeat(5_000)}${"]".repeat(5_000)}}`],
    ["messages.0.role", { ...good, messages: [{ ...first, role: "system" }, ...rest] }],
    ["comes after", { ...good, messages: [{ ...first, parentId: rest[1].id }, ...rest] }],
    ["Two messages", { ...good, otherMessages: [first] }],
    ["The call", { ...good, calls: [] }],
    ["The content", { ...good, contents: {} }],
  ];
  for (const [cause, file] of faulty) await expect(load(file), cause).rejects.toThrow(cause);
  expect(host.store.chats.list()).toHaveLength(1);
});

test("an imported title is one line, and never blank", async () => {
  const { host, load, say } = await setUp([{ text: "Fine." }]);
  const good = exportChat(host.store, (await say()).chat.id);
  const titleAfter = async (title) => host.store.chats.get(await load({ ...good, title })).title;
  expect(await titleAfter(" Two\r\n\tlines\u001b ")).toBe("Two lines");
  expect(await titleAfter("\n")).toBe("Untitled");
});

test("the command line carries a chat to another home, also through PowerShell's UTF-16", async () => {
  const { home, say } = await setUp([echo("one"), { text: "Café." }]);
  const { id } = (await say()).chat;
  const other = scratchHome();
  other.write("chat.json", Buffer.from(`\ufeff${(await foyer(home, ["export", id, "--json"])).stdout}`, "utf16le"));
  const imported = (await foyer(other, ["import-chat", join(other.path, "chat.json"), "--json"])).json;
  const { stdout } = await foyer(other, ["export", imported.id]);
  expect(stdout).toMatch(/^# Go\n.*Called box\/echo: succeeded.*Café\./s);
});
