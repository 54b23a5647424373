import * as fc from "fast-check";
import { expect, test } from "vitest";
import { rowsOf } from "./comparisons.ts";
import { summarise } from "./summary.ts";

const names = (values) => rowsOf(values, true).map((row) => [row.name.join("."), row.newName ?? []].flat().join(" > "));

test.each([
  ["oldText", "newText"],
  ["old_string", "new_string"],
  ["old_str", "new_str"],
  ["find_text", "replace_text"],
  ["search", "replace"],
  ["original_code", "modified_code"],
  ["text_old", "text_new"],
])("%s and %s are compared, after the other arguments", (before, after) => {
  expect(names({ [after]: "b", [before]: "a", path: "/x" })).toEqual(["path", `${before} > ${after}`]);
});

test.each([
  { old_path: "/a", new_path: "/b" },
  { before: "2026-01-01", after: "2025-01-01" },
  { oldText: "a", newText: 1 },
])("%j is not compared", (values) => {
  expect(names(values)).toEqual(Object.keys(values));
});

test("a list of edits opens into rows, and keeps what stands beside a pair", () => {
  const edits = [{ oldText: "a", newText: "b", all: true }, "stray"];
  expect(names({ path: "/x", edits, dryRun: false })).toEqual([
    "path",
    "dryRun",
    "edits.0.all",
    "edits.0.oldText > newText",
    "edits.1",
  ]);
});

test("no text is lost or shown twice, whatever the names", async () => {
  const name = fc.constantFrom("old", "new", "oldText", "old_text", "newText", "old_new", "new_new", "find", "replace");
  await fc.assert(
    fc.property(fc.uniqueArray(name), (keys) => {
      const rows = rowsOf(Object.fromEntries(keys.map((key) => [key, key])), true);
      const shown = rows.flatMap((row) => (row.kind === "pair" ? [row.before, row.after] : row.value));
      expect(shown.sort()).toEqual(keys.toSorted());
    }),
    { seed: 1 },
  );
});

test("a call's line counts its edits", () => {
  const edit = { oldText: "a", newText: "b" };
  expect(summarise({ path: "cart.js", edits: [edit, edit], dryRun: true })).toBe("cart.js · dryRun: true · 2 edits");
});
