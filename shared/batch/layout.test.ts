import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../json.ts";
import { excerptOf, layoutOf, nameOf, textOf } from "./layout.ts";
import { odditiesOf } from "./oddities.ts";

const key = fc.constantFrom("a", "b", "c", "a.b", "", "__proto__", "d", "e");
const leaf = fc.constantFrom(
  1,
  "1",
  "",
  null,
  false,
  "x".repeat(99),
  "two\nlines",
  JSON.rawJSON("1834567890123456789"),
);
const objectOf = (value) => fc.array(fc.tuple(key, value), { maxLength: 8 }).map(Object.fromEntries);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, leaf, fc.array(leaf, { maxLength: 2 }), objectOf(tie("value"))),
}));
// Variations on one call, since calls made up apart would share nothing.
const vary = (base, change) =>
  [base, change].every((it) => it?.constructor === Object)
    ? Object.fromEntries([...Object.entries(base), ...Object.entries(change).map(([k, v]) => [k, vary(base[k], v)])])
    : change;
const batches = fc
  .tuple(objectOf(value), fc.array(objectOf(value), { minLength: 1, maxLength: 6 }))
  .map(([base, changes]) => changes.map((change) => parseJson(JSON.stringify(vary(base, change)))));

/** Each innermost value with its path, so that an entry too many shows as well as one too few. */
function leavesOf(path, value) {
  const isObject = value && typeof value === "object" && !Array.isArray(value) && !JSON.isRawJSON(value);
  if (!isObject || (path.length > 0 && Object.keys(value).length === 0)) return [JSON.stringify([path, value])];
  return Object.entries(value).flatMap(([name, it]) => leavesOf([...path, name], it));
}

test("what is shared, a row's cells and what stands below it are exactly its call's arguments", async () => {
  await fc.assert(
    fc.property(batches, fc.array(key, { maxLength: 2 }), (calls, together) => {
      const { shared, columns, below } = layoutOf(calls, new Set(together));
      for (const [index, call] of calls.entries()) {
        const cells = columns.flatMap(({ path, values }) =>
          values.has(index) ? { path, value: values.get(index) } : [],
        );
        const shown = [...shared, ...cells, ...below[index]].flatMap(({ path, value }) => leavesOf(path, value));
        expect(shown.sort()).toEqual(leavesOf([], call).sort());
      }
    }),
    { seed: 15, numRuns: 200 },
  );
});

test("nested arguments are shared part by part, and long or rare ones take no column", () => {
  const calls = [1, 2, 3].map((n) => ({
    issue: { repo: "shop", n },
    body: `a\n${n}`,
    ...(n === 2 && { force: true }),
  }));
  const { shared, columns, below } = layoutOf(calls);
  const names = (entries) => entries.map(({ path }) => nameOf(path));
  expect([shared, columns, below[1]].map(names)).toEqual([["issue.repo"], ["issue.n"], ["body", "force"]]);
});

test("a text cannot pass for another value, and what is cut off is counted", () => {
  expect(["1", 1, "null", "", " a", "[1]", "—", "a b"].map(textOf)).toEqual([
    '"1"',
    "1",
    '"null"',
    '""',
    '" a"',
    '"[1]"',
    '"—"',
    "a b",
  ]);
  expect(textOf(["a,\n b", { c: [] }])).toBe('["a,\\n b", {"c": []}]');
  expect(excerptOf("ab😀c", 3, 1)).toEqual({ text: "ab", clipped: 3 });
  expect(excerptOf("a\nb\nc", 9, 2)).toEqual({ text: "a\nb", clipped: 2 });
});

const usual = (n) => ({
  repo: "shop",
  n,
  label: ["bug", "docs", "idea"][n % 3],
  path: `/srv/shop/${n}`,
  url: `https://a.test/${n}`,
  to: `u${n}@a.test`,
  command: `git show ${n}`,
});

test.each([
  [{ repo: "infra" }, "Another repo"],
  [{ label: "wontfix" }, "Another label"],
  [{ force: true }, "Extra argument force"],
  [{ repo: undefined }, "No repo"],
  [{ n: "699" }, "Another type of n"],
  [{ path: "/etc/passwd" }, "Another folder in path"],
  [{ path: "/srv/shop/../../etc" }, "Goes up a folder in path"],
  [{ url: "https://b.test/699" }, "Another host in url"],
  [{ to: "u@b.test" }, "Another domain in to"],
  [{ command: "rm -r 699" }, "Another first word in command"],
  [{ command: "git show \u202e699" }, "Hidden characters in command"],
  [{ command: `git show ${" ".repeat(600)}; rm` }, "Another length of command"],
  [usual(5), "Repeats another row"],
])("row 700 of 1,000 alone stands out with %j", (change, words) => {
  const calls = Array.from({ length: 1_000 }, (_, n) => usual(n));
  calls[699] = JSON.parse(JSON.stringify({ ...calls[699], ...change }));
  const found = odditiesOf(calls, layoutOf(calls).fields).flatMap((all, n) => all.map((it) => [n + 1, it.words]));
  expect(found).toEqual([[700, words]]);
});
