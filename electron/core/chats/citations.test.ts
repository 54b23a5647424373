import { join } from "node:path";
import { expect, test } from "vitest";
import { chatting } from "../../../e2e/support/chatting.ts";
import { foyer, openHost, scratchHome, scriptedModel } from "../../../e2e/support/host.ts";
import { stagedServer } from "../../../e2e/support/staged.ts";
import { checkCitations, spellOutCitations } from "./citations.ts";
import { exportChat } from "./export/export.ts";
import { importChat } from "./export/import-chat.ts";

const ID = "0123456789abcdef";
const orders = { blocks: [{ type: "text", text: '[\n{"id":9007199254740993},\n{"id":2}\n]\n' }] };

test.each([
  [`[a](result:${ID})`, undefined],
  [`\`[a](result:${ID}#L9)\``, undefined],
  [`[a](result:${ID}#L3)`, `line 3 of result ${ID}: {"id":2}`],
  [`See result:${ID}#R1.`, `row 1 of result ${ID}: id: 9007199254740993`],
  [`- [a](result:${ID}#L1-L4)`, `lines 1 to 4 of result ${ID}: [ …`],
  [`[a](result:${ID}#L5)`, `line 5 of result ${ID} points nowhere (no line 5 in a result of 4 lines)`],
  [`[a](result:${ID}#R0)`, `row 0 of result ${ID} points nowhere (no row 0 in a result of 2 rows)`],
  ["[a](result:other)", "result other points nowhere (this chat has no such result)"],
  [`[a](result:${ID}#top)`, `result:${ID}#top points nowhere (not a citation that Foyer can read)`],
])("%s is checked", (answer, line) => {
  expect(checkCitations(answer, (id) => (id === ID ? orders : undefined))).toEqual(line ? [line] : []);
});

test("outside Foyer, a citation is words and no link", () => {
  const code = `\n\n\`\`\`\n[a](result:${ID})\n\`\`\``;
  expect(spellOutCitations(`It [**failed**](result:${ID}#L12), as result:${ID} shows.${code}`)).toBe(
    `It **failed** (line 12 of result ${ID}), as result ${ID} shows.${code}`,
  );
});

async function setUp() {
  const home = scratchHome();
  home.setServers({ box: stagedServer(home.path, "box", { tools: [{ name: "log", reply: "up\ndown" }] }).entry });
  const model = await scriptedModel(home, ({ messages }) => {
    const [, id] = /id: \\"(\w{16})/.exec(JSON.stringify(messages)) ?? [];
    if (!id) return { calls: [{ name: "box__log", arguments: {} }] };
    if (messages.filter(({ role }) => role === "tool").length === 1)
      return { calls: [{ name: "read_result", arguments: { id, find: "down" } }] };
    const chart = `\`\`\`vega-lite\n{"data": {"name": "${id}"}}\n\`\`\``;
    return { text: `It went [down](result:${id}#L2) [twice](result:${id}#L3).\n\n${chart}` };
  });
  return { home, model };
}

test("a chat that is imported beside its original names its own results throughout", async () => {
  const { home, model } = await setUp();
  const host = openHost(home, { allowed: ["*"] });
  const { say } = chatting(host);
  const { chat } = await say();
  const [original] = host.store.contents.listIn(chat.id);
  home.write("chat.json", exportChat(host.store, chat.id));
  const copyId = await importChat(host, join(home.path, "chat.json"));
  const [copy] = host.store.contents.listIn(copyId);

  expect(JSON.stringify(exportChat(host.store, copyId))).not.toContain(original.id);
  expect((await host.api.chats.latestCitations(copyId))[0]).toBe(`line 2 of result ${copy.id}: down`);
  expect(host.api.chats.originOf(copy.id)).toMatchObject({ chatId: copyId, server: "box", name: "log" });
  await say("Again", copyId);
  expect(JSON.stringify(model.requests.at(-1))).toContain(copy.id);
  expect(JSON.stringify(model.requests.at(-1))).not.toContain(original.id);
});

test("a result can still be cited from another branch", async () => {
  const { home, model } = await setUp();
  const host = openHost(home, { allowed: ["*"] });
  const { say, paused } = chatting(host);
  const chatId = (await say()).chat.id;
  const [{ id }] = host.store.contents.listIn(chatId);
  model.push({ text: `[Up](result:${id}#L1)` });
  await host.branches.edit({ chatId, messageId: host.store.messages.all(chatId)[0].id, text: "Anew" });
  await paused(chatId);
  expect(await host.api.chats.latestCitations(chatId)).toEqual([`line 1 of result ${id}: up`]);
  expect(host.api.chats.originOf(id)).toMatchObject({ chatId, name: "log" });
});

test("the terminal and a Markdown export quote what is cited, and say what points nowhere", async () => {
  const { home } = await setUp();
  const { stdout, stderr } = await foyer(home, ["run", "--allow", "box/*", "Go"]);
  const [, id] = /\[down]\(result:(\w+)#L2\)/.exec(stdout);
  const lines = [
    `line 2 of result ${id}: down`,
    `line 3 of result ${id} points nowhere (no line 3 in a result of 2 lines)`,
  ];
  expect(stderr).toContain(lines.map((line) => `[Cited ${line}]\n`).join(""));

  const [chat] = (await foyer(home, ["chats", "--json"])).json;
  const markdown = (await foyer(home, ["export", chat.id])).stdout;
  for (const text of [`Result ${id}:`, `It went down (line 2 of result ${id})`, lines.join("\n")])
    expect(markdown).toContain(text);
});
