import * as fc from "fast-check";
import { expect, test } from "vitest";
import { numberTexts, scaled } from "../e2e/support/numbers.ts";
import { packNumbers, unpackNumbers } from "./ipc-numbers.ts";
import { parseJson } from "./json.ts";
import { compareNumbers, isMultiple, numberFrom, numberText, plainNumber, typedNumber } from "./numbers.ts";

const SEEDED = { seed: 12, numRuns: 500 };
const places = fc.constantFrom("#", " #", "[#]", '{"a" :\n#}', '["\\"", 1,\t#]', '{"\\\\":[[#]]}');

test("a number keeps its value through parsing, the bridge and printing, wherever it stands", async () => {
  await fc.assert(
    fc.property(numberTexts, places, (text, place) => {
      const crossed = unpackNumbers(structuredClone(packNumbers(parseJson(place.replace("#", text)))));
      const [printed] = JSON.stringify(crossed).match(/[-\d][-+.\deE]*(?=[\]}]*$)/);
      expect(scaled(printed)).toBe(scaled(text));
    }),
    SEEDED,
  );
});

test("digits in a text stay text, and ordinary numbers stay doubles", () => {
  const text = '{"a":"id: 1834567890123456789","b":[1.10,5.0,1e3,0.30000000000000004,9007199254740991]}';
  expect(parseJson(text)).toEqual(JSON.parse(text));
});

test("a long whole number is never respelt with an exponent", () => {
  expect(JSON.stringify(parseJson("[1000000000000000000000]"))).toBe("[1000000000000000000000]");
});

test("numbers are compared, divided and normalised by their decimal values", async () => {
  await fc.assert(
    fc.property(numberTexts, numberTexts, (first, second) => {
      const [a, b] = [numberFrom(first), numberFrom(second)];
      expect(compareNumbers(a, b)).toBe(Math.sign(Number(scaled(first) - scaled(second))));
      if (scaled(second)) expect(isMultiple(a, b)).toBe(scaled(first) % scaled(second) === 0n);
      expect(scaled(numberText(plainNumber(a)))).toBe(scaled(first));
    }),
    SEEDED,
  );
});

test.each([
  ["+007", "7"],
  [".5", "0.5"],
  ["-3.", "-3"],
  ["01834567890123456789", "1834567890123456789"],
  ["0x10", undefined],
  [".", undefined],
])("a typed %s is %s", (typed, json) => {
  expect(JSON.stringify(typedNumber(typed))).toBe(json);
});
