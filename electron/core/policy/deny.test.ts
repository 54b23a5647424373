import { mkdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { scratchHome } from "../../../e2e/support/host.ts";
import { locate } from "../trust/locate.ts";
import { decide } from "./decide.ts";
import { allowsMore } from "./widening.ts";

const quiet = { flows: [], chatFlows: [], allowed: [], production: [], carried: new Map(), locate };
const rule = (action, when?) => ({ action, server: "s", tool: "t", when });
const judge = (rules, values, call = {}, more = {}) =>
  decide({ ...quiet, rules, call: { server: "s", tool: "t", arguments: values, sources: [], ...call }, ...more })
    .action;
/** Under a deny rule beside an allow rule, under an ask rule beside one, and under an allow rule alone. */
const outcomes = (when, values, call?) => [
  judge([rule("allow"), rule("deny", when)], values, call),
  judge([rule("allow"), rule("ask", when)], values, call),
  judge([rule("allow", when)], values, call),
];
const [ASKS, DENIES, PASSES] = [
  ["ask", "ask", "ask"],
  ["deny", "ask", "ask"],
  ["allow", "allow", "ask"],
];
const id = (end) => JSON.rawJSON(`1834567890123456${end}`);

test.each([
  ["/none/secret/*", "/none/secret/a/key.pem"],
  ["/none/secret/**", "/none/secret"],
  ["/none/secret/**/*", "/none/secret/a"],
  ["/none/secret/*.pem", "/none/secret/a/key.pem"],
  ["/none/**/.ssh", "/none/.ssh/id"],
  ["/none/*/.ssh", "/none/ann/.ssh/id"],
  ["/none/$USER/.ssh", "/none/ann/.ssh/id"],
  ["/none/{a,b}/c", "/none/b/c/d"],
  ["/none/secret ", "/none/secret/a"],
  ["/none/secret/ ", "/none/secret/a"],
  ["/none/secret\u00a0", "/none/secret/a"],
  ["/none/secret\u200b", "/none/secret/a"],
  ['/none/secret"', "/none/secret/a"],
  ["/none/secret", "/none/secret "],
  ["/none/Secret", "/none/secret/a"],
  ["/none/caf\u00e9", "/none/cafe\u0301/a"],
  ["/none/My\\ Keys", "/none/My Keys/a"],
  ["~\\none\\secret", "~/none/secret/a"],
  ["${userHome}/none/*", "~/none/a"],
  ["/none/a, /none/b", "/none/b/c"],
])("a deny rule under %j asks about %j, and lets other folders be", (under, path) => {
  expect(outcomes({ path: { under } }, { path })).toEqual(ASKS);
  expect(outcomes({ path: { under } }, { path: "/none/secretary/notes.txt" })).toEqual(PASSES);
});

test.each([
  [1.1, "1.10"],
  [1000, "1e3"],
  ["1.10", 1.1],
  [7, "007"],
  [1834567890123456800, "1834567890123456789"],
  [id(789), "1834567890123456789"],
  ["1834567890123456789", id(789)],
  ["'prod'", "prod"],
  ["“prod”", "prod"],
  ["prod\u200b", "prod"],
  ["prod-*", "prod-eu"],
  ["prod, staging", "staging"],
  ['["prod", "staging"]', "prod"],
  ["boss@shop.test", "me@shop.test, boss@shop.test"],
  ["https://shop.test/admin/", "https://shop.test/admin"],
  ["/none/key", "/none/./a/../key"],
])("a deny rule for the value %j asks about %j", (equals, value) => {
  expect(outcomes({ value: { equals } }, { value })).toEqual(ASKS);
  expect(outcomes({ value: { oneOf: ["x", equals] } }, { value })).toEqual(ASKS);
});

test.each([
  ["1.10", "1.1"],
  [1.1, "1.11"],
  [0, ""],
  ["prod", "production"],
  [id(789), id(788)],
  [id(789), 1834567890123456800],
  [id(789), "1834567890123456790"],
])("a rule for the value %j is not about %j", (equals, value) => {
  expect(outcomes({ value: { equals } }, { value })).toEqual(PASSES);
});

test("a long id matches itself, and a deny rule that was saved rounded still stops it", () => {
  expect(outcomes({ id: { oneOf: [id(789)] } }, { id: id(789) })).toEqual(["deny", "ask", "allow"]);
  expect(outcomes({ id: { equals: 1834567890123456800 } }, { id: id(789) })).toEqual(DENIES);
});

test.each([
  ["db.name", { "db.name": "prod" }, DENIES],
  ["db.name", { "db.name": "prod", db: { name: "dev" } }, DENIES],
  ["db.name", { "db.name": "dev", db: { name: "prod" } }, DENIES],
  ["tags.db.name", { tags: [{ "db.name": "prod" }] }, DENIES],
  ["db.name", { "db.name": "dev" }, PASSES],
  ["db_name", { dbName: "prod" }, ASKS],
  ["DB ", { db: "prod" }, ASKS],
  ["$.db", { db: "prod" }, ASKS],
  ["targets[0].db", { targets: [{ db: "prod" }] }, ASKS],
  ["targets.*.db", { targets: [{ db: "prod" }] }, ASKS],
  ["db", { dbName: "prod" }, PASSES],
])("a rule that %j is prod, given %j", (name, values, expected) => {
  expect(outcomes({ [name]: { equals: "prod" } }, values)).toEqual(expected);
});

test("an argument that is left out asks when its default is denied", () => {
  const call = { definition: { inputSchema: { properties: { db: { default: "prod" } } } } };
  expect(outcomes({ db: { equals: "prod" } }, {}, call)).toEqual(ASKS);
  expect(outcomes({ db: { equals: "prod" } }, { db: "dev" }, call)).toEqual(PASSES);
  expect(outcomes({ db: { equals: "dev" } }, {}, call)).toEqual(PASSES);
});

test.each([
  ["shop.test", "https://www.shop.test/"],
  ["*.shop.test", "https://shop.test/"],
  [".shop.test", "https://api.shop.test/"],
  ["a.test,shop.test", "https://shop.test/"],
  ["shop.test:5432", "postgres://shop.test/orders"],
  ["localhost", "http://127.0.0.1:8080/"],
  ["192.0.2.1", "http://[::ffff:192.0.2.1]/"],
])("a deny rule on the host %s asks about %s", (host, url) => {
  expect(outcomes({ url: { host } }, { url })).toEqual(ASKS);
  expect(outcomes({ url: { host } }, { url: "https://workshop.test/" })).toEqual(PASSES);
});

test.each([
  ["Tracker", "delete_issue"],
  ["tracker", "Delete-*"],
  ["tracker", "delete_.*"],
  ["tracker", "tracker__delete_issue"],
  ["*", "mcp__tracker__delete_*"],
  ["*", "tracker/delete_issue"],
])("a deny rule for %s and %s asks about tracker's delete_issue", (server, tool) => {
  const all = { action: "allow", server: "*", tool: "*" };
  const action = (rules, name) => judge(rules, {}, { server: "tracker", tool: name });
  expect(action([all, { action: "deny", server, tool }], "delete_issue")).toBe("ask");
  expect(action([all, { action: "deny", server, tool }], "deleted")).toBe("allow");
  expect(action([{ action: "allow", server, tool }], "delete_issue")).toBe("ask");
});

test("a path that leaves a denied folder by a link asks", () => {
  const root = realpathSync(scratchHome().path);
  mkdirSync(join(root, "secret"));
  symlinkSync(join(root, "vault"), join(root, "secret", "key"));
  expect(outcomes({ path: { under: join(root, "secret") } }, { path: join(root, "secret", "key") })).toEqual(ASKS);
});

test("among many rules, a link counts as it is at the moment of each ruling", () => {
  const root = realpathSync(scratchHome().path);
  const folders = Array.from({ length: 300 }, (_, index) => join(root, `f${index}`));
  const [allows, denies] = ["allow", "deny"].map((action) => folders.map((under) => rule(action, { path: { under } })));
  const all = [rule("allow"), ...denies];
  const both = (path) => [judge(allows, { path }), judge(all, { path })];
  const point = (target) => [rmSync(folders[299], { force: true }), symlinkSync(join(root, target), folders[299])];
  point("a");
  expect([both(`${root}/a/x`), both(`${root}/b/x`)]).toEqual([
    ["allow", "deny"],
    ["ask", "allow"],
  ]);
  point("b");
  expect([both(`${root}/a/x`), both(`${root}/b/x`)]).toEqual([
    ["ask", "allow"],
    ["allow", "deny"],
  ]);
  symlinkSync(join(root, "a"), folders[298]);
  expect([both(`${folders[298]}/x`), judge(all, { path: `${root}/a/x` })]).toEqual([["allow", "deny"], "deny"]);
});

test("a wildcard server in --allow opens flows only into the tools that are allowed by it", () => {
  const action = (allowed, tool) =>
    judge([{ action: "allow", server: "s", tool: "*" }], {}, { tool, sources: ["mail"] }, { allowed });
  expect(["get_page", "post"].map((tool) => action(["*/get_*"], tool))).toEqual(["allow", "ask"]);
  expect(action(["*/get_*", "s/list"], "post")).toBe("ask");
  expect(action(["mail/read", "s*/get_*"], "post")).toBe("ask");
  expect([action(["mail/read", "s/list"], "post"), action(["*"], "post")]).toEqual(["allow", "allow"]);
});

const FOLDERS = ["/none/x", "/none/x/y", "/none/X", "/none/x ", "/none/x/*", "/none/*/y", "/none"];
const HOSTS = ["h.test", "a.h.test", "*.h.test", "*.test", "localhost", "127.0.0.1", "h.test:1"];
const VALUES = ["a", "A", "a*", "ab", "a,ab", 1.1, "1.10", id(789), id(788), 1834567890123456800, null, "/none/x"];
const name = fc.constantFrom("p.q", "p", "P", "p_q");
const value = fc.constantFrom(...VALUES);
const kinds = [
  [
    fc.oneof(fc.record({ equals: value }), fc.record({ oneOf: fc.array(value, { minLength: 1, maxLength: 3 }) })),
    value,
  ],
  [fc.record({ under: fc.constantFrom(...FOLDERS) }), fc.constantFrom(...FOLDERS, "/none/xy", "/none/z/y")],
  [
    fc.record({ host: fc.constantFrom(...HOSTS) }),
    fc.constantFrom("h.test", "a.h.test", "localhost", "127.0.0.1", "h.test:1").map((host) => `db://${host}/`),
  ],
];

test("an allow rule matches exactly what it says, and nothing that it may have meant", async () => {
  const holds = (it, given) => {
    if (it.under) return `${given}/`.startsWith(`${it.under}/`);
    if (!it.host) return (it.oneOf ?? [it.equals]).some((one) => JSON.stringify(one) === JSON.stringify(given));
    return new RegExp(`^db://${it.host.replaceAll(".", "\\.").replace("*", ".*")}(:\\d+)?/$`).test(given);
  };
  let allowed = 0;
  await fc.assert(
    fc.property(name, name, fc.oneof(...kinds.map((it) => fc.tuple(...it))), (named, key, [condition, given]) => {
      const fits = named === key && !key.includes(".") && holds(condition, given);
      allowed += Number(fits);
      expect(judge([rule("allow", { [named]: condition })], { [key]: given })).toBe(fits ? "allow" : "ask");
    }),
    { seed: 12, numRuns: 4_000 },
  );
  expect(allowed).toBeGreaterThan(100);
});

test("an edit of a condition that applies at once lets nothing more through", async () => {
  const edits = fc.oneof(...kinds.map(([condition, given]) => fc.tuple(condition, condition, given)));
  const STRICTNESS = ["allow", "ask", "deny"];
  let applied = 0;
  await fc.assert(
    fc.property(fc.constantFrom(...STRICTNESS), edits, (action, [before, after, p]) => {
      const file = (it) => ({
        rules: [rule(action, { p: it }), ...(action === "allow" ? [] : [rule("allow")])],
        flows: [],
      });
      if (allowsMore(file(after), file(before), locate)) return;
      applied++;
      const [was, is] = [before, after].map((it) => STRICTNESS.indexOf(judge(file(it).rules, { p })));
      expect(is).toBeGreaterThanOrEqual(was);
    }),
    { seed: 12, numRuns: 4_000 },
  );
  expect(applied).toBeGreaterThan(500);
});
