import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Masker } from "./masker.ts";

const KEY = "x7Kq2mVb9TzR4wLp";

function knowing(...secrets: string[]) {
  const masker = new Masker();
  for (const secret of secrets) masker.add(secret);
  return masker;
}

test("a key is masked however colours and hidden characters split it, and the text around it stays", async () => {
  const codes = ["[1;31m", "[m\u001b[K", "[38:5:196m", "[38;2;255;128;100;48;2;100;100;100m", "(B\u001b[m"];
  const gap = fc.constantFrom("", "", ...codes.map((code) => `\u001b${code}`), "\u200b", "\u{e0041}", "\\u001b[0m");
  const around = fc.array(fc.oneof(gap, fc.constantFrom(" ", "é", "\n", "😀"))).map((parts) => parts.join(""));
  const split = fc
    .array(gap, { minLength: KEY.length - 1, maxLength: KEY.length - 1 })
    .map((gaps) => [...KEY].map((character, index) => character + (gaps[index] ?? "")).join(""));
  const masker = knowing(KEY);
  await fc.assert(
    fc.property(fc.array(fc.tuple(around, split)), around, (pieces, end) => {
      const expected = pieces.map(([before]) => `${before}[secret]`).join("") + end;
      expect(masker.mask(pieces.flat().join("") + end)).toBe(expected);
    }),
    { seed: 1 },
  );
});

test("a long text is masked as a short one is", () => {
  const padding = "a ".repeat(10_000);
  for (const key of [KEY, `x\u200b${KEY.slice(1)}`])
    expect(knowing(KEY).mask(padding + key)).toBe(`${padding}[secret]`);
});

test("a key that starts with another is masked whole, and keys of an object keep their values", () => {
  const masker = knowing(KEY, `${KEY}-9fZ`);
  const id = JSON.rawJSON("1834567890123456789");
  expect(JSON.stringify(masker.maskAll({ [KEY]: 1, [`${KEY}-9fZ`]: [id] }))).toBe(
    '{"[secret]":1,"[secret] 2":[1834567890123456789]}',
  );
});

test("a word with digits is masked only as the password of an address, and a plain word never", () => {
  expect(knowing("hunter22", "postgres").mask("hunter22@db pg://app:hunter22@db pg://postgres:postgres@db")).toBe(
    "hunter22@db pg://app:[secret]@db pg://postgres:postgres@db",
  );
});
