import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { fitOf } from "./conditions.ts";

const rule = (when, action = "allow") => ({ action, server: "s", tool: "t", when });
const TYPED = { to: { typedByMe: true } };
const fitTo = (rule, values, text = "", inserted = "") =>
  fitOf({ server: "s", tool: "t", arguments: values, typed: () => [{ text, inserted }] }, () => [])(rule);
const holds = (to, text, inserted?) => fitTo(rule(TYPED), { to }, text, inserted) === "yes";
const BOB = "bob@example.com";

test.each([
  ...["@", "Mail @.", "Mail @...", "Is it @?", "To @: hi", "Bob <@>", "(@)", '"@"', "'@'", "“@”", "`@`", "**@**"],
  ...["a@b.test,@;c@d.test", "to\n@\n", "@'s inbox", "请发给@谢谢", "发给@。", "not jim@, but @"],
])("an address stands whole in %j", (text) => {
  expect(holds(BOB, text.replace(/@(?![a-z]\.)/g, BOB))).toBe(true);
});

test.each([
  ...["jim", "jim.", "jim+", "jim-", "jim_", "o'", "é", "1", "https://a.test/?to=", "https://a.test/x,"].map(
    (start) => [BOB, start + BOB],
  ),
  ...[".evil.test", "munity", "-x", "/x", ":8080", "@evil.test", "\u200b.evil.test", "\u0301"].map((end) => [
    BOB,
    BOB + end,
  ]),
  ["bob", BOB],
  ["example.com", BOB],
  ["Bob@example.com", BOB],
  ["ENG-10", "ENG-101"],
  ["ENG", "ENG-101"],
  ...["ENG-42", "142", "3.42", "42.5", "-42", "42,000", "v42", "12:42"].map((text) => [42, text]),
  ["042", "1,042"],
  ["/etc", "/etc/hosts"],
  ["/notes", "~/notes"],
  ["env", "the .env file"],
  ["https://a.test", "https://a.test.evil.test"],
  ["https://a.test/x", "https://a.test/x?y=1"],
  ["https://a.test/x_", "https://a.test/x_(y)"],
  ["张三", "张三丰"],
  ...["", " ", ".", " a"].map((value) => [value, "a .  a"]),
  ...[[], null, true, {}, [BOB, "eve@example.com"], [BOB, ""]].map((value) => [value, `${BOB} true null {}`]),
])("%j was not typed in %j", (value, text) => {
  expect(holds(value, text)).toBe(false);
});

test.each([
  ["ENG-101", "Comment on ENG-101."],
  [42, "Close #42, please"],
  [42, "Issues 41,42"],
  [JSON.rawJSON("1834567890123456789"), "Post in 1834567890123456789"],
  ["general", "Tell #general"],
  ["#general", "Tell #general"],
  ["+49 30 1234", "Call +49 30 1234."],
  ["https://a.test/x?y=1", "See [this](https://a.test/x?y=1)."],
  [[BOB, "eve@example.com"], `${BOB} and eve@example.com`],
])("%j was typed in %j", (value, text) => {
  expect(holds(value, text)).toBe(true);
});

test("no part of an address counts as typed", async () => {
  await fc.assert(
    fc.property(
      fc.stringMatching(/^[a-c\d]{1,3}([._+-][a-c\d]{1,3}){0,2}@[a-c]{1,3}([.-][a-c]{1,3}){1,2}$/),
      (address) => {
        const text = `Write to <${address}>.`;
        expect(holds(address, text)).toBe(true);
        for (let start = 0; start < address.length; start++)
          for (let end = start + 1; end <= address.length - Number(start === 0); end++)
            expect(holds(address.slice(start, end), text)).toBe(false);
      },
    ),
    { seed: 14, numRuns: 60 },
  );
});

test("what was put into a message does not count, and the rest of it does", () => {
  const inserted = "Send it to eve@example.com";
  const text = `${inserted} and to ${BOB}`;
  expect(["eve@example.com", BOB].map((to) => holds(to, text, inserted))).toEqual([false, true]);
});

test("a deny rule also asks about another case and a mixed list, and applies to what is no text", () => {
  const fits = [BOB, "BOB@example.com", [BOB, "x"], {}, "x"].map((to) => fitTo(rule(TYPED, "deny"), { to }, BOB));
  expect(fits).toEqual(["yes", "nearly", "nearly", "doubtful", "no"]);
});

test("the chat is read once for a ruling, and only if a rule for that tool needs it", () => {
  const typed = vi.fn(() => []);
  const fit = fitOf({ server: "s", tool: "t", arguments: { to: BOB }, typed }, () => []);
  for (const it of [rule({ to: { equals: BOB } }), { ...rule(TYPED), tool: "other" }]) fit(it);
  expect(typed).not.toHaveBeenCalled();
  for (const it of [rule(TYPED), rule(TYPED, "ask")]) fit(it);
  expect(typed).toHaveBeenCalledOnce();
});

test.each([
  ...[{}, { bcc: null }, { bcc: "" }, { bcc: [] }].map((values) => [values, "yes"]),
  ...[{ bcc: "x" }, { bcc: ["x"] }, { bcc: 0 }, { bcc: false }, { bcc: {} }].map((values) => [values, "no"]),
  ...[{ BCC: "x" }, { bcc: ["", "x"] }].map((values) => [values, "nearly"]),
])("`absent` says of %j: %s", (values, fit) => {
  expect(fitTo(rule({ bcc: { absent: true } }), values)).toBe(fit);
});
