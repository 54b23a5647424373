import { expect, test } from "vitest";
import { createSearch } from "./search.ts";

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
