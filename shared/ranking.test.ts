import { expect, test } from "vitest";
import { createSearch } from "./ranking.ts";

function find(matching, query, ...entries) {
  const search = createSearch(entries, (entry) => ({ name: entry.split("|")[0], details: entry }), matching);
  return search(query);
}

test("every word must match, in any case and order", () => {
  const entries = ["Guide|explains the orders schema", "Orders schema", "Statistics|orders"];
  expect(find("fuzzy", "SCHEMA ord", ...entries)).toEqual(["Orders schema", "Guide|explains the orders schema"]);
  expect(find("fuzzy", " ", ...entries)).toEqual(entries);
});

test("whole names come first, then starts of words, parts, details and letters in order", () => {
  const best = ["log", "error log", "catalog", "notes|a log", "long", "list of things"];
  expect(find("fuzzy", "log", "gold", ...best.toReversed())).toEqual(best);
});

test("matching by the starts of words leaves a folder's name alone", () => {
  const entries = ["team-prompt", "combine-bins", "combine"];
  expect(find("word-starts", "tmp", ...entries)).toEqual([]);
  expect(find("word-starts", "bin", ...entries)).toEqual(["combine-bins"]);
});

test("matching anywhere takes no scattered letters", () => {
  expect(find("anywhere", "log", "long", "catalog")).toEqual(["catalog"]);
});

test.each(["word-starts", "anywhere", "fuzzy"])("other scripts match: %s", (matching) => {
  const entries = ["每日订单报表", "订单", "Новый ЗАКАЗ", "طلب جديد", "🚀 launch", "c++ (draft)"];
  const queries = ["订单", "报表 每日", "заказ", "جديد", "🚀", "c++ (d"];
  const expected = [[1, 0], [0], [2], [3], [4], [5]].map((places) => places.map((place) => entries[place]));
  expect(queries.map((query) => find(matching, query, ...entries))).toEqual(expected);
});

test("a word in the details does not stop the others from ranking the names", () => {
  expect(find("fuzzy", "wiki log", "catalog|wiki", "log|wiki")).toEqual(["log|wiki", "catalog|wiki"]);
});

test("the best name leads however many match, and every match is there once", () => {
  const entries = [...Array.from({ length: 1_000 }, (_, index) => `catalog ${index}`), "log"];
  const found = find("fuzzy", "log", ...entries);
  expect(found[0]).toBe("log");
  expect(found.toSorted()).toEqual(entries.toSorted());
});
