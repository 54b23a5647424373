import * as fc from "fast-check";
import { expect, test } from "vitest";
import { editDocument } from "./edits.ts";
import { rulesJsonSchema } from "./json-schemas.ts";
import { changedRules, parseRules, rulesEdits } from "./rules-file.ts";

test.each([
  ['{"rules":[{"action":"allow","server":"a","tool":"b","wen":{}}]}', 'Unrecognized key: "wen"'],
  ['{"rules":[{"action":"allow","server":"a"}]}', '"rules.0.tool"'],
  ['{"rules":[{"action":"permit","server":"a","tool":"b"}]}', '"allow"|"ask"|"deny"'],
  ['{"rules":[{"action":"deny","server":"a","tool":"b","when":{"p":{"under":"notes"}}}]}', "Write a full path"],
  [
    '{"rules":[{"action":"deny","server":"a","tool":"b","when":{"u":{"host":"https://a.test"}}}]}',
    "Write a host alone",
  ],
  ['{"rules":[{"action":"deny","server":"a","tool":"b","when":{"p":"x"}}]}', 'exactly one of "equals"'],
  ['{"rules":[{"action":"allow","server":"a","tool":"b","when":{"__proto__":{"equals":1}}}]}', "__proto__"],
  ['{"rules":[{"action":"deny","server":"a","tool":"b"}],"rules":[]}', '"rules" is written twice'],
  ['{"Rules":[]}', 'Unrecognized key: "Rules"'],
])("%s is refused, saying %s", (text, cause) => {
  expect(() => parseRules(text)).toThrow(cause);
});

test("editing the file does what changing the rules does, and keeps every comment", async () => {
  const rule = fc.record({
    action: fc.constant("allow"),
    server: fc.constantFrom("a", "b"),
    tool: fc.constantFrom("x", "y"),
  });
  const flow = fc.record({ from: fc.constantFrom("a", "b"), to: fc.constant("c") });
  const lists = fc.record({ rules: fc.array(rule, { maxLength: 4 }), flows: fc.array(flow, { maxLength: 2 }) });
  const layout = fc.constantFrom(" /* c */ ", " // c\r\n  ");
  await fc.assert(
    fc.property(lists, lists, lists, layout, fc.constantFrom("", ","), (current, add, remove, gap, trailing) => {
      const list = (items) =>
        `[${gap}${items.map((it) => JSON.stringify(it)).join(`,${gap}`)}${items.length ? trailing : ""}${gap}]`;
      const text = `{"rules": ${list(current.rules)}${current.flows.length ? `, "flows": ${list(current.flows)}` : ""}}`;
      const edited = editDocument(text, rulesEdits(current, { add, remove }));
      expect(parseRules(edited)).toEqual(changedRules(current, { add, remove }));
      expect(edited.split(" c").length).toBe(text.split(" c").length);
    }),
    { seed: 6, numRuns: 500 },
  );
});

test("the JSON Schema in config/ is that of the code", async () => {
  await expect(`${JSON.stringify(rulesJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    "../../../config/rules.schema.json",
  );
});
