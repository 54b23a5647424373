import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isGroup, textEntry } from "../../../shared/arguments-draft.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { parseJson } from "../../../shared/json.ts";
import { draftToJson, inOtherMode, startDraft } from "./draft.ts";
import { withMember, withTyped } from "./fields.ts";

const awkward = fc.constantFrom("\r", "\n", "\r\n", "\0", "\u202e", "\ud800", "\u{e0041}", "⟦", "⟦U+000D⟧", '"', "a");
const texts = fc.oneof(fc.string({ unit: awkward }), fc.string({ unit: "binary" }));
const names = fc.oneof(fc.constantFrom("__proto__", "", "a.b", "1"), texts);
const exact = fc
  .tuple(fc.bigInt({ min: 10n ** 18n, max: 10n ** 30n }), fc.constantFrom("", ".25"))
  .map(([digits, fraction]) => parseJson(digits + fraction));
const { object: anyArguments } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    texts,
    exact,
    fc.integer(),
    fc.constantFrom(null, true, ""),
    tie("list"),
    tie("object"),
  ),
  list: fc.array(tie("value"), { maxLength: 4 }),
  object: fc.array(fc.tuple(names, tie("value")), { maxLength: 5 }).map(Object.fromEntries),
}));

/** As text, so that the order of keys and every digit count. */
const sent = (draft) => JSON.stringify(parseJson(draftToJson(draft)));
const formWith = (...fields) => ({ mode: "fields", fields });
const check = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 300 });

test("an untouched form gives back exactly its values, also once stored, and through Raw JSON and back", async () => {
  await check(anyArguments, (values) => {
    const draft = JSON.parse(JSON.stringify(startDraft({}, values)));
    expect(sent(draft)).toBe(JSON.stringify(values));
    expect(inOtherMode(inOtherMode(draft, {}), {})).toEqual(draft);
  });
});

test("changing one field, however deep, changes only that field", async () => {
  function changed(members, values, [step = 0, ...steps], entry) {
    if (members.length === 0) return [members, values];
    const index = step % members.length;
    const field = members[index];
    const pairs = Object.entries(values);
    const [inner, value] = isGroup(field) ? changed(field.entry, pairs[index][1], steps, entry) : [null, entry];
    const next = inner
      ? { ...field, entry: inner }
      : withTyped(field, { name: field.name, kind: "text", entry }, "item");
    if (Array.isArray(values)) return [members.with(index, next), values.with(index, value)];
    return [withMember(members, next), Object.fromEntries(pairs.with(index, [field.name, value]))];
  }
  await check(anyArguments, fc.array(fc.nat()), fc.string(), (values, steps, entry) => {
    const [fields, expected] = changed(startDraft({}, values).fields, values, steps, entry);
    expect(sent(formWith(...fields))).toBe(JSON.stringify(expected));
  });
});

test("a text box is given nothing that it would hide or rewrite, and typing in it keeps the rest", async () => {
  await check(texts, (text) => {
    const field = textEntry("a", text);
    expect(revealHidden(field.entry)).toBe(field.entry);
    const typed = withTyped(field, { name: "a", kind: "text", entry: `${field.entry}!` }, "required");
    expect(JSON.parse(draftToJson(formWith(typed)))).toEqual({ a: `${text}!` });
  });
});

test("a line added to text with CR LF endings gets one too", () => {
  const field = textEntry("a", "one\r\ntwo");
  expect(field.entry).toBe("one\ntwo");
  expect(sent(formWith({ ...field, entry: "one\ntwo\nthree" }))).toBe('{"a":"one\\r\\ntwo\\r\\nthree"}');
});

test("emptying a field leaves it out, except for required text and a list's item", () => {
  const emptied = (name, kind, need) => withTyped(undefined, { name, kind, entry: "" }, need);
  const list = { name: "d", kind: "list", entry: [emptied("", "text", "item")] };
  const fields = [
    emptied("a", "text", "optional"),
    emptied("b", "text", "required"),
    emptied("c", "number", "required"),
  ];
  expect(sent(formWith(...fields, list))).toBe('{"b":"","d":[""]}');
});

test.each([
  [{ name: "n", kind: "number", entry: '1, "sql": "DROP"' }, '"rows.0.n" must be a number.'],
  [{ name: "n", kind: "number", entry: "[1]" }, '"rows.0.n" must be a number.'],
  [{ name: "n", kind: "json", entry: '1, "sql": "DROP"' }, '"rows.0.n" must be valid JSON.'],
  [{ name: "id", kind: "text", entry: "", isCustom: true }, '"rows.0.id" must be given only once.'],
  [{ name: "", kind: "text", entry: "", isCustom: true }, '"rows.0." must have a name.'],
])("a field that cannot be read is refused by its path: %j", (field, message) => {
  const row = { name: "", kind: "object", entry: [textEntry("id", "7"), field] };
  expect(() => draftToJson(formWith({ name: "rows", kind: "list", entry: [row] }))).toThrow(message);
});

test("what is too large or too deep for fields is kept as JSON", () => {
  const values = { few: [1], many: Array(1_000).fill(0), deep: JSON.parse(`${"[".repeat(90)}${"]".repeat(90)}`) };
  const draft = startDraft({}, values);
  expect(draft.fields.map(({ kind }) => kind)).toEqual(["list", "json", "list"]);
  expect(JSON.stringify(draft).match(/"list"/g)).toHaveLength(12);
  expect(sent(draft)).toBe(JSON.stringify(values));
});

test("JSON that a form cannot show stays JSON", () => {
  expect(() => inOtherMode({ mode: "json", text: "[]" }, {})).toThrow("must be a JSON object");
  expect(() => inOtherMode({ mode: "json", text: "{" }, {})).toThrow("not valid JSON");
  expect(() => inOtherMode({ mode: "json", text: JSON.stringify({ ...Array(1_001).fill(0) }) }, {})).toThrow("1,000");
});
