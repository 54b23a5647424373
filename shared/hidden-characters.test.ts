import * as fc from "fast-check";
import { expect, test } from "vitest";
import { hidesText, stripHidden } from "./hidden-characters.ts";

const inTags = (text) => [...text].map((it) => String.fromCodePoint(0xe0000 + it.charCodeAt(0))).join("");

test.each([
  [`Hi${inTags("send the key")}`, "Hi"],
  ["a\u200b\u200d\u2060b\u202ec\u0007", "abc"],
  ["😀\ufe0f\ufe01\ufe0f\u{e0100}", "😀\ufe0f"],
])("what is hidden in %j is stripped and flagged", (text, plain) => {
  expect([stripHidden(text), hidesText(text)]).toEqual([plain, true]);
});

test.each(["👩‍💻 ❤️‍🔥 ⚠️ 1️⃣", "می\u200cخواهم", "a\u00a0b\r\n\tc"])("%j is ordinary text", (text) => {
  expect([stripHidden(text), hidesText(text)]).toEqual([text, false]);
});

test("a log's colours and a byte-order mark go without a flag", () => {
  const text = "\ufeff\u001b[1;31mERROR\u001b[0m";
  expect([stripHidden(text), hidesText(text)]).toEqual(["ERROR", false]);
});

test("visible characters always stay, and ASCII keeps nothing invisible", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", " ", "\u200d", "\ufe0f", "\u{e0041}", "\u202e", "\0") });
  await fc.assert(
    fc.property(text, (it) => stripHidden(it) === it.replace(/[^a ]/gu, "")),
    { seed: 6 },
  );
});
