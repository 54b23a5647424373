import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decide } from "./decide.ts";
import { allowsMore } from "./widening.ts";

const locate = (path) => (path.startsWith("/") ? [path] : []);
const quiet = {
  flows: [],
  chatFlows: [],
  allowed: [],
  locate,
  rulesProblem: null,
  hasChatGrant: false,
  isConfirmedRead: false,
  project: null,
  carried: new Map(),
  production: [],
  changed: null,
  repeatsUnknownOutcome: false,
  repeatsOtherBranch: false,
};
const judge = (rules, values = {}, more = {}) =>
  decide({ ...quiet, rules, call: { server: "s", tool: "t", arguments: values, sources: [] }, ...more });
const rule = (action, when?) => ({ action, server: "s", tool: "t", when });

const name = fc.constantFrom("a", "b", "ab");
const pattern = fc.constantFrom("a", "b", "ab", "*", "a*", "*b");
const scalar = fc.constantFrom("/x", "/x/y", "/xy", "x/y", "https://h/", "https://g.h/", 1, null);
const condition = fc.oneof(
  fc.record({ equals: scalar }),
  fc.record({ oneOf: fc.array(scalar, { minLength: 1, maxLength: 2 }) }),
  fc.record({ under: fc.constantFrom("/x", "/x/y") }),
  fc.record({ host: fc.constantFrom("h", "*.h") }),
);
const anyRule = fc.record({
  action: fc.constantFrom("allow", "allow", "allow", "ask", "deny"),
  server: pattern,
  tool: pattern,
  when: fc.dictionary(fc.constantFrom("p", "q"), condition, { maxKeys: 1 }),
});
const anyRules = fc.record({
  rules: fc.array(anyRule, { maxLength: 4 }),
  flows: fc.array(fc.record({ from: pattern, to: pattern }), { maxLength: 2 }),
});
const anyCall = fc.record({
  server: name,
  tool: name,
  arguments: fc.dictionary(fc.constantFrom("p", "q"), fc.oneof(scalar, fc.array(scalar, { maxLength: 2 }))),
  sources: fc.uniqueArray(name, { maxLength: 2 }),
});
const RUNS = { seed: 6, numRuns: 5_000 };
const STRICTNESS = ["allow", "ask", "deny"];
const strictness = (rules, call, more = {}) => STRICTNESS.indexOf(decide({ ...quiet, ...rules, call, ...more }).action);

test("nothing is allowed without an allow rule that fits and a flow for every other source", async () => {
  const like = (wildcard, text) => new RegExp(`^${wildcard.replaceAll("*", ".*")}$`).test(text);
  const holds = (it, value) =>
    ("equals" in it && it.equals === value) ||
    it.oneOf?.includes(value) ||
    (it.under && `${value}/`.startsWith(`${it.under}/`)) ||
    (it.host && value === { h: "https://h/", "*.h": "https://g.h/" }[it.host]);
  let allowed = 0;
  await fc.assert(
    fc.property(anyRules, anyCall, ({ rules, flows }, call) => {
      if (strictness({ rules, flows }, call) > 0) return;
      allowed++;
      const fits = ({ server, tool, when }) =>
        like(server, call.server) &&
        like(tool, call.tool) &&
        Object.entries(when).every(([key, it]) => {
          const values = key in call.arguments ? [call.arguments[key]].flat() : [];
          return values.length > 0 && values.every((value) => holds(it, value));
        });
      expect(new Set(rules.filter(fits).map(({ action }) => action))).toEqual(new Set(["allow"]));
      for (const source of call.sources.filter((it) => it !== call.server))
        expect(flows.some(({ from, to }) => like(from, source) && like(to, call.server))).toBe(true);
    }),
    RUNS,
  );
  expect(allowed).toBeGreaterThan(200);
});

test("adding a deny or ask rule never allows more, whatever else allowed the call", async () => {
  const grants = fc.record({ hasChatGrant: fc.boolean(), allowed: fc.subarray(["*", "a/*"]) });
  await fc.assert(
    fc.property(
      anyRules,
      anyRule,
      fc.constantFrom("deny", "ask"),
      fc.nat(4),
      anyCall,
      grants,
      (file, extra, action, at, call, more) => {
        const rules = file.rules.toSpliced(at, 0, { ...extra, action });
        expect(strictness({ ...file, rules }, call, more)).toBeGreaterThanOrEqual(strictness(file, call, more));
        expect(allowsMore({ ...file, rules }, file, locate)).toBe(false);
      },
    ),
    RUNS,
  );
});

test("an edit that applies at once is at least as strict for every call", async () => {
  const changeOne = fc.tuple(anyRules, fc.nat(3), anyRule, fc.subarray(["action", "server", "tool", "when"]));
  let applied = 0;
  await fc.assert(
    fc.property(
      changeOne,
      fc.array(anyCall, { minLength: 10 }),
      fc.boolean(),
      ([file, at, other, fields], calls, hasChatGrant) => {
        const changed = Object.fromEntries(fields.map((field) => [field, other[field]]));
        const next = { ...file, rules: file.rules.map((it, index) => (index === at ? { ...it, ...changed } : it)) };
        if (allowsMore(next, file, locate)) return;
        if (JSON.stringify(next) !== JSON.stringify(file)) applied++;
        for (const call of calls)
          expect(strictness(next, call, { hasChatGrant })).toBeGreaterThanOrEqual(
            strictness(file, call, { hasChatGrant }),
          );
      },
    ),
    RUNS,
  );
  expect(applied).toBeGreaterThan(200);
});

test.each([
  ["https://example.com/a", "allow", "deny"],
  ["HTTPS://EXAMPLE.com.:8443", "allow", "deny"],
  ["postgres://user:pw@Example.com/db", "allow", "deny"],
  ["https://example.com.evil.test/", "ask", "allow"],
  ["https://example.com@evil.test/", "ask", "allow"],
  ["https://evil.test/?example.com", "ask", "allow"],
  ["https://example.com\\@evil.test/", "ask", "deny"],
  ["https://exam\nple.com/", "ask", "deny"],
  ["example.com/a", "ask", "deny"],
  ["file:///etc/hosts", "ask", "deny"],
  [5, "ask", "deny"],
  [["https://example.com", "https://example.com/b"], "allow", "deny"],
  [["https://example.com", "https://evil.test"], "ask", "ask"],
  [[], "ask", "allow"],
  [undefined, "ask", "allow"],
])("for the host example.com, %j gives %s under an allow rule and %s under a deny rule", (url, ifAllowed, ifDenied) => {
  const when = { "request.url": { host: "Example.com" } };
  expect(judge([rule("allow", when)], { request: { url } }).action).toBe(ifAllowed);
  expect(judge([rule("allow"), rule("deny", when)], { request: { url } }).action).toBe(ifDenied);
});

test("a value that is only spelt differently is neither allowed nor let past a deny rule", () => {
  const when = { db: { oneOf: ["prod", 5] } };
  const actions = (rules) => ["prod", " PROD", "5", "dev"].map((db) => judge(rules, { db }).action);
  expect(actions([rule("allow", when)])).toEqual(["allow", "ask", "ask", "ask"]);
  expect(actions([rule("allow"), rule("deny", when)])).toEqual(["deny", "ask", "ask", "allow"]);
});

test("a host takes a wildcard and a port", () => {
  const allows = (host, url) => judge([rule("allow", { url: { host } })], { url }).action === "allow";
  expect([allows("*.a.test", "https://x.a.test"), allows("*.a.test", "https://xa.test")]).toEqual([true, false]);
  expect([allows("a.test:443", "https://a.test"), allows("a.test:443", "http://a.test")]).toEqual([true, false]);
  expect([allows("127.0.0.1", "http://0x7f.1"), allows("[::1]", "http://[0::1]:80")]).toEqual([true, true]);
});

test("--allow covers the flows among the servers that it names, and yields to rules", () => {
  const call = (source) => ({ server: "s", tool: "t", arguments: {}, sources: [source] });
  const allowed = ["s/t", "db*/query"];
  expect(judge([], {}, { allowed, call: call("db1") })).toMatchObject({ action: "allow", decidedBy: "allow_flag" });
  expect(judge([], {}, { allowed, call: call("mail") }).reason).toContain("read from mail");
  expect(judge([rule("ask")], {}, { allowed }).reason).toBe("This call matches the rule: ask s/t.");
  expect(judge([rule("deny")], {}, { allowed }).reason).toBe("Denied by the rule: deny s/t.");
});

test.each([
  [{ host: "*.a.test" }, { host: "api.a.test:443" }],
  [{ under: "/x" }, { under: "/x/y" }],
  [{ oneOf: [1, 2] }, { equals: 1 }],
])("narrowing %j to %j applies at once, and widening it back does not", (wide, narrow) => {
  const file = (p) => ({ rules: [rule("allow", { p })], flows: [] });
  expect([allowsMore(file(narrow), file(wide), locate), allowsMore(file(wide), file(narrow), locate)]).toEqual([
    false,
    true,
  ]);
});
