import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openHost, scratchHome } from "../../../e2e/support/host.ts";
import { decide } from "../policy/decide.ts";
import { locate } from "./locate.ts";
import { suggestRules } from "./suggest.ts";

const rule = (action, when?) => ({ action, server: "s", tool: "t", ...(when && { when }) });
const id = (end) => JSON.rawJSON(`1834567890123456${end}`);
const ROUNDED = 1834567890123456800;

function setUp(rules) {
  const home = scratchHome();
  home.write("rules.json", { rules });
  const host = openHost(home);
  const save = (content) => [home.write("rules.json", content), host.config.catchUp()];
  return { home, host, save };
}

function actionFor({ files }, values = {}) {
  const call = { server: "s", tool: "t", arguments: values, sources: [] };
  return decide({ ...files.rules.value, call, locate, allowed: [], chatFlows: [], production: [] }).action;
}
const actionsForIds = (host) => [id(789), id(788), ROUNDED].map((it) => actionFor(host, { id: it }));

test.each([[""], [" \n"], ["// Mine\n"], [null]])(
  "rules that are %j for a moment allow nothing meanwhile, and then need no acceptance",
  async (blank) => {
    const { home, host, save } = setUp([rule("allow")]);
    const text = home.read("rules.json");
    if (blank === null) rmSync(join(home.path, "rules.json"));
    else home.write("rules.json", blank);
    host.config.catchUp();
    expect([actionFor(host), actionFor(openHost(home))]).toEqual(["ask", "ask"]);
    save(text.slice(0, 9));
    save(text);
    expect([actionFor(host), host.trust.changes()]).toEqual(["allow", []]);
  },
);

test("rules that come back wider, or after an empty list, wait", () => {
  const narrow = rule("allow", { id: { equals: 1 } });
  const { host, save } = setUp([narrow]);
  save("");
  save({ rules: [rule("allow")] });
  expect([actionFor(host), host.trust.changes().length]).toEqual(["ask", 1]);
  save({ rules: [] });
  save({ rules: [narrow] });
  expect([actionFor(host, { id: 1 }), host.trust.changes().length]).toEqual(["ask", 1]);
});

test("what counts is how long the file was away, not when Foyer next looks", () => {
  onTestFinished(() => vi.useRealTimers());
  const [quick, slow] = [setUp([rule("allow")]), setUp([rule("allow")])];
  const now = Date.now();
  quick.save("");
  vi.setSystemTime(now - 120_000);
  slow.save("");
  vi.setSystemTime(now + 120_000);
  for (const { save } of [quick, slow]) save({ rules: [rule("allow")] });
  expect([actionFor(quick.host), actionFor(slow.host)]).toEqual(["allow", "ask"]);
});

test("a long id keeps its digits from a suggestion to the file, the ledger and a held edit", () => {
  const { home, host, save } = setUp([]);
  const [{ label, rules }] = suggestRules({ server: "s", tool: "t", arguments: { channel_id: id(789) } }, []);
  expect(label).toBe("t when channel_id is 1834567890123456789");
  host.config.editRules({ add: { rules, flows: [] } });
  expect(home.read("rules.json")).toContain('"equals": 1834567890123456789');
  const reopened = openHost(home);
  expect([789, 788].map((end) => actionFor(reopened, { channel_id: id(end) }))).toEqual(["allow", "ask"]);

  save(home.read("rules.json").replace("456789", "456788"));
  expect(host.trust.changes()).toMatchObject([
    { before: expect.stringContaining("456789"), after: expect.stringContaining("456788") },
  ]);
  expect(actionFor(host, { channel_id: id(788) })).toBe("ask");
});

test.each([
  ["allow", [], ["ask", "ask", "ask"], ["allow", "ask", "ask"]],
  ["deny", [rule("allow")], ["deny", "deny", "deny"], ["deny", "allow", "allow"]],
])("an %s rule that was accepted rounded waits to be accepted exactly", (action, others, meanwhile, afterwards) => {
  const { home, host } = setUp([...others, rule(action, { id: { equals: id(789) } })]);
  host.store.acceptedRules.put({ id: 1, rules: [...others, rule(action, { id: { equals: ROUNDED } })], flows: [] });
  const upgraded = openHost(home);
  expect(actionsForIds(upgraded)).toEqual(meanwhile);
  upgraded.trust.accept(upgraded.trust.changes().map((change) => change.id));
  expect(actionsForIds(upgraded)).toEqual(afterwards);
});
