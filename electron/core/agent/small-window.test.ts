import { expect, test } from "vitest";
import { chatting } from "../../../e2e/support/chatting.ts";
import { foyer, openHost, scratchHome, scriptedModel } from "../../../e2e/support/host.ts";
import { resultIdsIn, resultsIn, textOf } from "../../../e2e/support/scripted-model.ts";
import { stagedServer } from "../../../e2e/support/staged.ts";

const WINDOW = 16_000;
const step = (name, values = {}) => ({ calls: [{ name, arguments: values }] });
const viaIndex = (name, values = {}) => step("call_tool", { name, arguments: values });
const lastOf = (request) => textOf(request.messages.at(-1));
const isSummary = (request) => textOf(request.messages[0]).startsWith("You summarise");
const tokensIn = ({ messages, tools }) => Buffer.byteLength(JSON.stringify([messages, tools])) / 3;
const notesIn = (host, chatId) =>
  host.store.messages
    .branch(chatId)
    .filter(({ role }) => role === "note")
    .map(({ parts }) => parts[0]);

const filler = (count) =>
  Array.from({ length: count }, (_, index) => ({
    name: `widget_${index}`,
    description: "Adjusts a widget. ".repeat(10),
  }));
const REFUND = {
  name: "refundOrder",
  description: "Pays a customer back.",
  inputSchema: { type: "object", properties: { order: { type: "integer" } }, required: ["order"] },
};

async function setUp(parts, script, { settings = {}, rules = [{ action: "allow", server: "*", tool: "*" }] } = {}) {
  const home = scratchHome();
  const servers = Object.fromEntries(
    Object.entries(parts).map(([name, part]) => [name, stagedServer(home.path, name, part)]),
  );
  home.setServers(Object.fromEntries(Object.entries(servers).map(([name, { entry }]) => [name, entry])));
  home.write("rules.json", { rules, flows: [{ from: "*", to: "*" }] });
  const model = await scriptedModel(home, script);
  const providers = { scripted: { ...model.settings.providers.scripted, contextWindow: WINDOW } };
  home.write("settings.json", { ...model.settings, providers, ...settings });
  const host = openHost(home);
  return { home, servers, model, host, ...chatting(host) };
}

test("many tools are searched for, and the person and the rules see the real tool", async () => {
  const script = [
    step("search_tools", { query: "refunding orders" }),
    viaIndex("shop__refund"),
    viaIndex("shop__refundOrder", { order: "x" }),
    viaIndex("shop__widget_7"),
    step("call_tool", { name: "shop__refundOrder", arguments: '{"order":7}' }),
    step("shop__widget_8"),
  ];
  const rules = [{ action: "deny", server: "shop", tool: "widget_7" }];
  const settings = { pinnedTools: ["shop/widget_1"] };
  const { home, say, decide, model, servers } = await setUp({ shop: { tools: [...filler(500), REFUND] } }, script, {
    rules,
    settings,
  });
  const { waiting } = await say();
  expect(model.requests[0].tools.map((it) => it.function.name)).toEqual([
    "shop__widget_1",
    "search_tools",
    "call_tool",
    "read_result",
    "query_results",
    "run_script",
  ]);
  expect(tokensIn(model.requests[0])).toBeLessThan(WINDOW / 4);
  expect(textOf(model.requests[0].messages[0])).toMatch(/^shop \(501\): refundOrder widget_0 .* …$/m);
  expect(model.results()).toEqual([
    JSON.stringify({ ...REFUND, name: "shop__refundOrder" }),
    expect.stringContaining("The nearest are: shop__refundOrder"),
    expect.stringMatching(/"order" must be integer.*\n.*\n.*"required":\["order"\]/),
    expect.stringContaining("deny shop/widget_7"),
  ]);
  expect(waiting).toMatchObject([{ target: { server: "shop" }, tool: "refundOrder", arguments: { order: 7 } }]);

  expect((await decide(waiting[0].id)).waiting, "a tool's own name works too").toMatchObject([{ tool: "widget_8" }]);
  expect(servers.shop.received()).toEqual([{ tool: "refundOrder", arguments: { order: 7 } }]);
  expect(model.requests.at(-1).messages.at(-2).tool_calls[0].function).toEqual({
    name: "call_tool",
    arguments: '{"name":"shop__refundOrder","arguments":{"order":7}}',
  });
  expect((await foyer(home, ["tools", "--search", "paying back", "--json"])).json).toMatchObject([
    { server: "shop", name: "refundOrder" },
  ]);
});

test.each([3, 200])(
  "over 20 steps with %i tools a server, each request extends the last, whatever order servers connect in",
  async (count) => {
    const firsts = [];
    for (const order of [
      ["a", "b", "c"],
      ["c", "a", "b"],
    ]) {
      const parts = Object.fromEntries(
        order.map((name) => [
          name,
          { instructions: `I am ${name}`, tools: order[0] === "a" ? filler(count) : filler(count).reverse() },
        ]),
      );
      const script = ({ tools }, index) => {
        const name = `${"abc"[index % 3]}__widget_1`;
        if (index === 10) staged.servers.b.change({ tools: [...filler(count), REFUND] });
        if (index === 20) return { text: "Done." };
        if (tools.length > 3) return step(name);
        return index % 4 === 0 ? step("search_tools", { query: name }) : viaIndex(name);
      };
      const staged = await setUp(parts, script);
      for (const name of order) await staged.host.servers.get(name).ready();
      await staged.say();
      const { requests } = staged.model;
      expect(requests).toHaveLength(21);
      for (const [index, next] of requests.slice(1).entries())
        expect(JSON.stringify({ ...next, messages: next.messages.slice(0, -2) })).toBe(JSON.stringify(requests[index]));
      firsts.push(JSON.stringify(requests[0]));
    }
    expect(firsts[1]).toBe(firsts[0]);
  },
);

test("one line is found in a 20 MB result, with no request over the window", async () => {
  const lines = Array.from(
    { length: 320_000 },
    (_, index) => `2030-01-01T00:00:00Z INFO checkout served request number ${index}`,
  );
  lines[234_567] = "FATAL the disk of db-7 is full";
  const reply = lines.join("\n");
  expect(reply.length).toBeGreaterThan(20_000_000);
  const script = (request, index) =>
    [
      step("logs__all"),
      step("read_result", { id: resultIdsIn(request).at(-1), find: "fatal" }),
      { text: lastOf(request) },
    ][index];
  const { say, model, host } = await setUp({ logs: { tools: [{ name: "all", reply }] } }, script);
  const { messages, calls } = await say();
  expect(model.results()[0]).toContain(`${reply.length} characters in 320000 lines`);
  expect(messages.at(-1).parts[0].text).toMatch(/number 234566\nFATAL the disk of db-7 is full\n.*number 234568$/);
  expect(Math.max(...model.requests.map(tokensIn))).toBeLessThan(WINDOW);
  expect(host.store.contents.get(calls[0].result.id).blocks[0].text === reply).toBe(true);
});

test("a chat of 300 turns never overflows, and loses nothing that was stored", { timeout: 180_000 }, async () => {
  const script = (request, index) => {
    if (isSummary(request)) return { text: `Summary ${index}. ${"A model that runs on. ".repeat(1_000)}` };
    return /^Question \d*[05]\b/.test(lastOf(request)) ? step("db__rows") : { text: "An answer. ".repeat(60) };
  };
  const { say, model, host } = await setUp(
    { db: { tools: [{ name: "rows", reply: "一行数据 4711\n".repeat(2_000) }] } },
    script,
  );
  let chatId = null;
  for (let turn = 1; turn <= 300; turn++) {
    const { chat } = await say(`Question ${turn} ${"and more ".repeat(20)}`, chatId);
    expect([chat.status, chat.error]).toEqual(["done", null]);
    chatId = chat.id;
  }
  expect(Math.max(...model.requests.map(tokensIn))).toBeLessThan(WINDOW * 0.85);
  expect(model.refusals).toEqual([]);
  const notes = notesIn(host, chatId);
  expect(notes[0], "results give way first").toMatchObject({ cause: "filling", summary: null });
  expect(notes.every(({ tokensBefore, tokensAfter }) => tokensAfter < tokensBefore)).toBe(true);
  expect(lastOf(model.requests.filter(isSummary)[0])).toMatch(
    /User: Question 1 .*Result \(id: "\w+"\): \[Shortened.*一行/s,
  );
  expect(lastOf(model.requests.findLast(isSummary))).toMatch(/^The summary so far:\nSummary \d+/);
  expect(textOf(model.requests.at(-1).messages[1])).toContain(notes.at(-1).summary);
  expect(host.store.messages.branch(chatId).filter(({ role }) => role === "user")).toHaveLength(300);
});

test("a long turn is compacted between its calls, and keeps its request and a way back to each result", async () => {
  let steps = 0;
  const rows = { name: "db__rows", arguments: {} };
  const script = (request) => {
    if (isSummary(request)) return { text: "" };
    if (++steps === 1) return { calls: Array(45).fill(rows) };
    if (steps === 2) return step("read_result", { id: resultIdsIn(request).at(-1) });
    return steps < 40 ? { text: "Thinking aloud. ".repeat(150), calls: [rows] } : { text: "Done." };
  };
  const { say, model, host } = await setUp(
    { db: { tools: [{ name: "rows", reply: "a row\n".repeat(1_000) }] } },
    script,
  );
  const { chat } = await say("Count the unicorns");
  expect(chat.status).toBe("done");
  expect(resultsIn(model.requests[1]).at(-1)).toMatch(/^\[Left out to save room/);
  expect(resultsIn(model.requests[2]).at(-1)).toMatch(/^a row\n/);
  expect(notesIn(host, chat.id).filter(({ isSummaryNew }) => isSummaryNew).length).toBeGreaterThan(1);
  expect(textOf(model.requests.at(-1).messages[1])).toMatch(/last message in that part was:\nCount the unicorns$/);
  expect(Math.max(...model.requests.map(tokensIn))).toBeLessThan(WINDOW);
});

test("when a provider still says that the chat is too long, it is compacted and sent once more", async () => {
  const tooLong = { status: 400, body: { error: { message: "This model's maximum context length is 4096 tokens." } } };
  let refusals = 0;
  const { say, host } = await setUp({}, (request) => {
    if (isSummary(request)) return { text: "In short." };
    if (refusals === 0) return { text: "Long. ".repeat(500) };
    refusals--;
    return tooLong;
  });
  const { chat } = await say("One");
  await say("Two", chat.id);
  refusals = 1;
  expect((await say("Three", chat.id)).chat.status).toBe("done");
  expect(notesIn(host, chat.id)).toMatchObject([{ cause: "refused", summary: "In short." }]);

  refusals = 5;
  expect((await say("Four", chat.id)).chat.error?.kind).toBe("context_full");
  expect(refusals).toBe(3);
});

test("a chat can be compacted by hand, which the meter shows, and which keeps its record of sources", async () => {
  const parts = {
    db: { instructions: "Ask me", tools: [{ name: "rows" }], resources: { "x://a": "text ".repeat(900) } },
  };
  const { say, paused, model, host } = await setUp(parts, [
    { text: "Long. ".repeat(500) },
    { text: "In short." },
    { text: "Yes." },
  ]);
  const { chat } = await say("Read this", null, { attachments: [{ server: "db", uri: "x://a" }] });
  const meter = async () =>
    Object.fromEntries(
      (await host.api.chats.contextUse({ chatId: chat.id })).shares.map((it) => [it.server ?? it.kind, it.tokens]),
    );
  const before = await meter();
  expect([before.attachments, before.history].map((it) => Math.round(it / 500))).toEqual([3, 2]);
  expect(before.db).toBeGreaterThan(20);

  host.api.chats.compact(chat.id);
  expect((await paused(chat.id)).messages.map(({ role }) => role)).toEqual(["user", "assistant", "note"]);
  const after = await meter();
  expect([after.attachments, after.history < 100]).toEqual([0, true]);
  await say("Right?", chat.id);
  expect(model.requests[2].messages.slice(1).map(textOf).join()).toMatch(
    /^The chat's earlier part.*In short\..*Right\?$/s,
  );
  expect(host.store.sources.of(chat.id)).toEqual(["db"]);
});

test("parallel results share the window, and a message that fills it alone is cut with a notice", async () => {
  const script = [{ calls: Array(5).fill({ name: "db__rows", arguments: {} }) }, { text: "Done." }, { text: "Read." }];
  const { say, model } = await setUp({ db: { tools: [{ name: "rows", reply: "a row\n".repeat(1_200) }] } }, script);
  await say();
  expect(model.results()).toEqual(Array(5).fill(expect.stringMatching(/^\[Shortened.*read_result.*\na row\n/)));

  const text = `Why? ${"a log line\n".repeat(10_000)}The end.`;
  const { chat, messages } = await say(text);
  expect(lastOf(model.requests[2])).toMatch(/^Why\?.* \[…\] .*The end\.$/s);
  expect(Math.max(...model.requests.map(tokensIn))).toBeLessThan(WINDOW);
  expect([chat.notices, messages[0].parts[0].text === text]).toEqual([[expect.stringContaining("as a file")], true]);
});

test("an answer that was cut off before it showed anything still counts against the cap", async () => {
  const settings = { prices: { "scripted/test": { input: 10_000, output: 10_000 } } };
  const { say, paused, model, host } = await setUp({}, () => ({ ...step("x"), finishReason: "length" }), { settings });
  const { chat } = await say("Go", null, { spendingCap: 0.5 });
  host.api.chats.resume(chat.id);
  expect([(await paused(chat.id)).chat.error?.kind, model.requests.length]).toEqual(["spending_cap", 1]);
});

test("a cap stops a chat before its next request, and so does a price that is unknown", async () => {
  const prices = { "scripted/test": { input: 1_000, output: 2_000 } };
  const { home, say, paused, model, host } = await setUp(
    { db: { tools: [{ name: "rows" }] } },
    () => step("db__rows"),
    { settings: { prices } },
  );
  const { chat, messages } = await say("Go", null, { spendingCap: 1 });
  const usages = messages.slice(1).map(({ usage }) => usage);
  expect(usages[0].cost).toBeCloseTo(usages[0].input / 1_000 + usages[0].output / 500);
  const { cost, unpriced } = host.store.messages.spending(chat.id);
  expect([chat.error?.kind, cost >= 1, cost - usages.at(-1).cost < 1, unpriced]).toEqual([
    "spending_cap",
    true,
    true,
    0,
  ]);

  host.store.chats.setSpendingCap(chat.id, cost + 0.01);
  host.api.chats.resume(chat.id);
  await paused(chat.id);
  expect(model.requests).toHaveLength(usages.length + 1);
  const unknown = await foyer(home, ["run", "Go", "--model", "scripted/other", "--spending-cap", "5", "--json"]);
  expect(unknown.json).toMatchObject({
    status: "failed",
    error: expect.stringContaining("price of scripted/other is unknown"),
  });
});
