import * as fc from "fast-check";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { PatchDiff, TextDiff } from "./diff.tsx";
import { diffLines } from "./lines.ts";
import { isPatch, patchLines } from "./patch.ts";

const html = (before, after) => renderToStaticMarkup(<TextDiff before={before} after={after} />);
const marked = (html) =>
  [...html.matchAll(/<(ins|del)[^>]*>(.*?)<\/\1>/gs)].map(([, tag, text]) => `${tag} ${text.replace(/<.*?>/g, "")}`);
const textOf = ({ pieces }) => pieces.map(({ text }) => text).join("");

test.each([
  ["a word", "if (count > 10) stop();", "if (count > 100) stop();", ["del 10", "ins 100"]],
  ["a line after the last", "a\nb", "a\nb\nc", ["ins c"]],
  ["indentation", "  go()", "\tgo()", ["del   ", "ins \t"]],
  ["a line's ending", "one\r\ntwo\n", "one\ntwo\n", ["del U+000D"]],
  ["the last line break", "one", "one\n", ["ins Line break at the end"]],
  ["a hidden character", "is admin", "is admin\u202e", ["ins U+202E"]],
  ["a word among Windows lines", "let a\r\nb\r\n", "let c\r\nb\r\n", ["del a", "ins c"]],
  ["texts with little in common", "red green blue", "one two six", ["del red green blue", "ins one two six"]],
])("marks %s", (_, before, after, marks) => {
  expect(marked(html(before, after))).toEqual(marks);
});

test("both texts can be read back from their diff", async () => {
  const text = fc.array(fc.constantFrom("a", "bc", " ", "\t", "\n", "😀", "字"), { maxLength: 30 });
  await fc.assert(
    fc.property(text, text, (old, now) => {
      const [before, after] = [old, now].map((it) => `${it.join("")}\n`);
      const lines = diffLines(before, after);
      const without = (kind) => lines.flatMap((it) => (it.kind === kind ? [] : `${textOf(it)}\n`)).join("");
      expect([without("added"), without("removed")]).toEqual([before, after]);
    }),
    { seed: 1 },
  );
});

test("only what is unchanged folds, between lines and inside one", () => {
  const lines = Array.from({ length: 50 }, (_, n) => `line ${n}`).join("\n");
  const folded = html(lines, lines.replace("line 20", "line twenty"));
  expect(folded.match(/\d+ unchanged lines/g)).toEqual(["17 unchanged lines", "26 unchanged lines"]);
  const long = "word ".repeat(1_000);
  expect(html(`${long}a`, `${long}b`)).toContain("4,680 unchanged characters");
});

test("a huge change is drawn in portions, and says how much is left", () => {
  const numbered = (word) => Array.from({ length: 20_000 }, (_, n) => `${word} ${n}`).join("\n");
  expect(html(numbered("old"), numbered("new"))).toContain("39,500 of 40,000 lines are left");
});

const PATCH = "--- a/q.sql\n+++ b/q.sql\n@@ -1,3 +1,2 @@\n--- note\n select 1\n-limit 10\n+limit 20\n";

test("a patch keeps every line, and tells a removed comment from a file's name", () => {
  expect(
    patchLines(PATCH + PATCH)
      .map(({ kind }) => kind[0])
      .join(""),
  ).toBe("hhhrsrahhhrsra");
  expect(marked(renderToStaticMarkup(<PatchDiff patch={PATCH} />))).toEqual(["del -- note", "del 10", "ins 20"]);
});

test.each([
  [PATCH, true],
  [`Unstaged changes:\ndiff --git a/q.sql b/q.sql\n${PATCH}`, true],
  ["*** Begin Patch\n*** Update File: a.py\n@@ def f():\n-  a\n+  b\n*** End Patch", true],
  ["--- a\n+++ b\n@@\n-a\n+b", true],
  ["- milk\n+ eggs\n---\n", false],
  ["SELECT\n@@version\n + 1", false],
])("isPatch(%j) is %s", (text, expected) => {
  expect(isPatch(text)).toBe(expected);
});
