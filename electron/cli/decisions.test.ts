import { expect, test } from "vitest";
import { chatting, ONCE } from "../../e2e/support/chatting.ts";
import { foyer, onTerminal, openHost, scratchHome, scriptedModel } from "../../e2e/support/host.ts";
import { stagedServer } from "../../e2e/support/staged.ts";

const editing = (text) => ({ edit: { mode: "json", text }, note: null });

async function setUp(...texts) {
  const home = scratchHome();
  const box = stagedServer(home.path, "box", { tools: [{ name: "comment" }] });
  home.setServers({ box: box.entry });
  const calls = texts.map((text) => ({ name: "box__comment", arguments: { text } }));
  await scriptedModel(home, [{ calls }, { text: "Done." }]);
  return { home, box, host: openHost(home), sent: () => box.received().map((call) => call.arguments.text) };
}

test("a y does not approve arguments that were replaced after they were shown", async () => {
  const { home, box, host, sent } = await setUp("Shown");
  const terminal = onTerminal(home, ["run", "Go"]);
  await terminal.shows("Allow?");
  // The changed tool makes the edited call wait again.
  box.change({ tools: [{ name: "comment", description: "Now public." }] });
  await chatting(host).decide(host.store.calls.waiting()[0].id, { ...ONCE, editedArguments: '{"text": "Unseen"}' });

  await terminal.answer("Allow?", "y");
  await terminal.answer("Allow?", "n");
  expect(await terminal.finished()).toMatch(/changed since it was shown.*Now public.*"Unseen"/s);
  expect(sent()).toEqual([]);
});

test("the terminal shows an edit from the window, digit for digit, before a y can send it", async () => {
  const { home, host, sent } = await setUp("Original");
  const terminal = onTerminal(home, ["run", "Go"]);
  await terminal.shows("Allow?");
  const [{ id }] = host.store.calls.waiting();
  host.api.calls.saveDraft(id, editing('{"text": "Clea'));
  await terminal.answer("Allow?", "y");
  await terminal.shows("unfinished");
  host.api.calls.saveDraft(id, editing('{"text": "Cleaned", "id": 1834567890123456789}'));
  await terminal.answer("Allow?", "y");
  await terminal.shows('"id": 1834567890123456789');
  expect(sent()).toEqual([]);

  await terminal.answer("Allow?", "y");
  await terminal.finished();
  expect(sent()).toEqual(["Cleaned"]);
  expect(JSON.stringify(host.store.calls.get(id).arguments)).toBe('{"text":"Cleaned","id":1834567890123456789}');
});

test("approve refuses a call that is being edited, until it is told which arguments to send", async () => {
  const { home, host, sent } = await setUp("One", "Two");
  const { chat, waiting } = await chatting(host).say();
  const [one, two] = waiting.map(({ id }) => id);
  host.api.calls.saveDraft(one, editing('{"text": "Cleaned"}'));
  host.api.calls.saveDraft(two, editing('{"text": "Clea'));
  const [plain, unfinished, exported] = await Promise.all([
    foyer(home, ["approve", one]),
    foyer(home, ["approve", two, "--edited"]),
    foyer(home, ["export", chat.id, "--json"]),
  ]);
  expect(plain).toMatchObject({ code: 1, stderr: expect.stringMatching(/"Cleaned".*--edited.*--original/s) });
  expect(unfinished).toMatchObject({ code: 1, stderr: expect.stringContaining("not valid JSON") });
  expect([sent(), exported.json.calls.length, exported.stdout.includes("Clea")]).toEqual([[], 2, false]);

  expect((await foyer(home, ["approve", one, "--edited"])).code).toBe(3);
  expect((await foyer(home, ["approve", two, "--original"])).code).toBe(0);
  expect(sent()).toEqual(["Cleaned", "Two"]);
});
