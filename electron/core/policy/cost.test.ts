import { lstatSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { parseTree } from "jsonc-parser";
import { expect, test, vi } from "vitest";
import { scratchHome } from "../../../e2e/support/host.ts";
import { editDocument } from "../config/edits.ts";
import { parseRules, rulesEdits } from "../config/rules-file.ts";
import { locate } from "../trust/locate.ts";
import { decide } from "./decide.ts";
import { allowsMore } from "./widening.ts";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  const realpathSync = Object.assign((path) => fs.realpathSync(path), { native: vi.fn(fs.realpathSync.native) });
  return { ...fs, realpathSync, lstatSync: vi.fn(fs.lstatSync), readdirSync: vi.fn(fs.readdirSync) };
});
vi.mock("jsonc-parser", async (original) => {
  const parser = await original();
  return { ...parser, parseTree: vi.fn(parser.parseTree) };
});

const COUNT = 400;
const rulesOf = (action, condition) =>
  Array.from({ length: COUNT }, (_, index) => ({ action, server: "s", tool: "t", when: { p: condition(index) } }));
const judge = (rules, p) =>
  decide({
    rules,
    flows: [],
    allowed: [],
    production: [],
    locate,
    call: { server: "s", tool: "t", arguments: { p }, sources: [] },
  });

function callsOf(spies, work) {
  for (const spy of spies) spy.mockClear();
  work();
  return spies.reduce((sum, spy) => sum + spy.mock.calls.length, 0);
}
const diskReads = (work) => callsOf([realpathSync.native, lstatSync, readdirSync], work);

test("narrowing many rules locates each folder once", () => {
  const counted = vi.fn((path) => [path]);
  const [wide, narrow] = ["", "/src"].map((end) => rulesOf("allow", (index) => ({ under: `/p/${index}${end}` })));
  expect(allowsMore({ rules: narrow.toReversed(), flows: [] }, { rules: wide, flows: [] }, counted)).toBe(false);
  expect(counted.mock.calls.length).toBeLessThanOrEqual(2 * COUNT);
});

test("a ruling does not read the disk for each rule", () => {
  const root = realpathSync(scratchHome().path);
  for (let index = 0; index < COUNT; index++) mkdirSync(join(root, `${index}`));
  const denies = rulesOf("deny", (index) => ({ under: join(root, `${index}`) }));
  expect(diskReads(() => expect(judge(denies, join(root, "399", "a")).action).toBe("deny"))).toBeLessThan(COUNT / 3);

  const allows = rulesOf("allow", (index) => ({ under: join(root, `${index}`, "src") }));
  judge(allows, "/none");
  expect(diskReads(() => expect(judge(allows, join(root, "399", "src")).action).toBe("allow"))).toBeLessThan(20);
});

test("a ruling parses the call's address once, and no rule's host again", () => {
  const rules = rulesOf("deny", (index) => ({ host: `site-${index}.test` }));
  judge(rules, "https://other.test/");
  const parses = callsOf([vi.spyOn(URL, "parse")], () =>
    expect(judge(rules, "https://site-399.test/").action).toBe("deny"),
  );
  expect(parses).toBeLessThan(5);
});

test("replacing many rules in the file does not parse it for each", () => {
  const [before, after] = ["a", "b"].map((it) => ({
    rules: rulesOf("allow", (index) => ({ equals: it + index })),
    flows: [],
  }));
  const edits = rulesEdits(before, { remove: before, add: after });
  const edit = () => expect(parseRules(editDocument(JSON.stringify(before, null, 2), edits))).toEqual(after);
  expect(callsOf([parseTree], edit)).toBeLessThan(10);
});
