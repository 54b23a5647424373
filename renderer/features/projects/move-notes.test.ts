import { expect, test } from "vitest";
import { moveNotes } from "./move-notes.ts";

test("a chat that has read nothing and meets no limit moves without a word", () => {
  expect(moveNotes({ providers: null, sources: [] }, undefined)).toEqual([]);
});

test.each([
  [["local"], undefined, "Only local may see it"],
  [null, ["local", "eu"], "Only local and eu may see it"],
  [["local", "eu"], ["eu", "us"], "Only eu may see it"],
  [["local"], ["us"], "you could only read it"],
])("a chat limited to %j that goes where %j are admitted is told: %s", (providers, admitted, words) => {
  expect(moveNotes({ providers, sources: [] }, admitted)).toEqual([expect.stringContaining(words)]);
});

test("what a chat has read is named", () => {
  const notes = moveNotes({ providers: null, sources: ["@attachments", "orders"] }, undefined);
  expect(notes).toEqual([expect.stringContaining("from attached files and orders gains no flow")]);
});
