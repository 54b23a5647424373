// For property tests: the text of JSON numbers, and a reading of it that shares no code with Foyer's.
import * as fc from "fast-check";

const digits = (most: number) => fc.stringMatching(new RegExp(`^[0-9]{1,${most}}$`), { size: "max" });
const optional = (text: fc.Arbitrary<string>) => fc.oneof(fc.constant(""), text);

export const numberTexts = fc.oneof(
  fc.constantFrom("1834567890123456789", "9007199254740993", "1000000000000000000000", "1e999", "1e-999", "-0"),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
  fc
    .tuple(
      fc.constantFrom("", "-"),
      digits(30).map((whole) => String(BigInt(whole))),
      optional(digits(30).map((fraction) => `.${fraction}`)),
      optional(fc.tuple(fc.constantFrom("e", "E", "e+", "e-"), digits(3)).map((parts) => parts.join(""))),
    )
    .map((parts) => parts.join("")),
);

/** The value times 10 ** 2000, which is whole for all of the above. */
export function scaled(text: string): bigint {
  const [mantissa = "", exponent = "0"] = text.toLowerCase().split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  return BigInt(`${whole}${fraction}`) * 10n ** BigInt(2_000 + Number(exponent) - fraction.length);
}

/** The values of the first list named "numbers" in some JSON text. */
export function numbersIn(json: string): bigint[] {
  const [, list] = /"numbers":\s*\[([^\]]+)\]/.exec(json) ?? [];
  if (!list) throw new Error(`There are no numbers in: ${json.slice(0, 500)}`);
  return list.split(",").map((text) => scaled(text.trim()));
}
