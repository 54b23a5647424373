import { expect, test } from "vitest";
import { chatting, ONCE } from "../../e2e/support/chatting.ts";
import { onTerminal, openHost, scratchHome, scriptedModel } from "../../e2e/support/host.ts";
import { stagedServer } from "../../e2e/support/staged.ts";

async function setUp(count, odd = {}) {
  const home = scratchHome();
  const inputSchema = { type: "object", properties: { n: { type: "integer" } } };
  const box = stagedServer(home.path, "box", { tools: [{ name: "label", inputSchema }] });
  home.setServers({ box: box.entry });
  const calls = Array.from({ length: count }, (_, index) => ({
    name: "box__label",
    arguments: { owner: "acme", repo: "shop", n: index + 1, ...odd[index + 1] },
  }));
  await scriptedModel(home, [{ calls }, { text: "Done." }]);
  return {
    home,
    host: openHost(home),
    sent: () =>
      box
        .received()
        .map((call) => call.arguments.n)
        .sort(),
  };
}

test("the terminal shows a table, in which y is still one call and rows can be left out", async () => {
  const { home, sent } = await setUp(7, { 3: { repo: "\u001b[2Jinfra" } });
  const terminal = onTerminal(home, ["run", "Go"]);
  await terminal.answer("Or for row 1 alone: y = once", "y");
  await terminal.answer("all = allow the 6 ticked,", "3 99");
  await terminal.answer("Name rows that still wait", "3, 5-6");
  await terminal.answer("all = allow the 3 ticked and deny the 3 left out", "all");
  const screen = await terminal.finished();
  expect(screen).toMatch(/\[x\] 7 +shop +7\s+! \[x\] 3 +⟦U\+001B⟧\[2Jinfra +3\s+\^ Another repo.*owner: acme/s);
  expect(screen).not.toContain("\u001b[2J");
  expect(sent()).toEqual([1, 2, 4, 7]);
});

test("all decides nothing once a row has been edited or unticked in the window", async () => {
  const { home, host, sent } = await setUp(3);
  const terminal = onTerminal(home, ["run", "Go"]);
  await terminal.shows("Allow?");
  const [one, two] = host.store.calls.waiting();
  host.api.calls.leaveOut([one.id], true);
  host.api.calls.saveDraft(two.id, { edit: { mode: "json", text: '{"n": 9}' }, note: null });
  await terminal.answer("Allow?", "all");
  await terminal.shows("As edited in the window");
  expect(sent()).toEqual([]);
  await terminal.answer("allow the 2 ticked", "all");
  await terminal.finished();
  expect(sent()).toEqual([3, 9]);
});

test("of decisions made together, each that is refused leaves only its own call waiting", async () => {
  const { host, sent } = await setUp(6);
  const { say, paused } = chatting(host);
  const { chat, waiting } = await say();
  const ids = waiting.map(({ id }) => id);
  const decisions = [
    ONCE,
    { ...ONCE, shown: { call: "something else" } },
    { ...ONCE, editedArguments: '{"n": "three"}' },
    { action: "allow", scope: "chat" },
    { action: "deny" },
  ].map((decision, index) => ({ callId: ids[index], decision }));
  const refusals = await host.api.calls.decideAll([...decisions, decisions[0]]);
  expect(refusals.map(({ callId }) => ids.indexOf(callId)).sort()).toEqual([0, 1, 2, 3]);
  expect((await paused(chat.id)).waiting.map(({ id }) => ids.indexOf(id))).toEqual([1, 2, 3, 5]);
  expect(sent()).toEqual([1]);
});

test("a grant passes over a row that is left out, and ticking it again sends nothing", async () => {
  const { host, sent } = await setUp(3);
  const { say, decide, paused } = chatting(host);
  const { chat, waiting } = await say();
  host.api.calls.leaveOut([waiting[1].id], true);
  await decide(waiting[0].id, { action: "allow", scope: "chat" });
  host.api.calls.leaveOut([waiting[1].id], false);
  expect((await paused(chat.id)).waiting).toHaveLength(1);
  expect(sent()).toEqual([1, 3]);
});
