/**
 * A number that a double would change, such as a 64-bit id, kept as it was written. `JSON.stringify` writes it back
 * digit for digit. It is an object without a prototype, so `String` and `structuredClone` throw on it.
 */
export type ExactNumber = RawJSON;
export type JsonNumber = number | ExactNumber;

const JSON_NUMBER = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;
/** A double holds any 15 digits, so only a longer number or a huge exponent can be changed by it. */
const LONG_NUMBER = /(?:^|[:,[])\s*(-?\d(?:[\d.]{15}|[\d.]{0,14}[eE][+-]?\d{3})[\d.eE+-]*)/g;
const HUGE_EXPONENT = /\d[eE][+-]?\d{3,}(?:[\s,\]}]|$)/;

/** The value `digits × 10 ** exponent`, where the digits have no zero at either end. Zero has none. */
export interface Decimal {
  isNegative: boolean;
  digits: string;
  exponent: bigint;
}

export function isExactNumber(value: unknown): value is ExactNumber {
  return JSON.isRawJSON(value);
}

export function isJsonNumber(value: unknown): value is JsonNumber {
  return typeof value === "number" || isExactNumber(value);
}

export function isNumberText(text: string): boolean {
  return JSON_NUMBER.test(text);
}

export function numberText(value: JsonNumber): string {
  return isExactNumber(value) ? value.rawJSON : String(value);
}

/** The nearest double, for a number that is a quantity and no record's name. Anything else gives NaN. */
export function toDouble(value: unknown): number {
  return isExactNumber(value) ? Number(value.rawJSON) : typeof value === "object" && value ? Number.NaN : Number(value);
}

/** Reads what a person types, such as `+007` or `.5`. Undefined when it is no number. */
export function typedNumber(text: string): JsonNumber | undefined {
  const [, sign = "", whole = "", fraction = "", exponent = ""] =
    /^([+-]?)(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i.exec(text) ?? [];
  if (!whole && !fraction) return undefined;
  const start = `${sign.replace("+", "")}${whole.replace(/^0+/, "") || "0"}`;
  return numberFrom(`${start}${fraction && `.${fraction}`}${exponent}`);
}

function decimalIn(text: string): Decimal {
  const [, sign, whole = "", fraction = "", exponent = "0"] = JSON_NUMBER.exec(text) ?? [];
  const all = whole + fraction;
  let end = all.length;
  while (all[end - 1] === "0") end--;
  const digits = all.slice(0, end).replace(/^0+/, "");
  if (!digits) return { isNegative: false, digits, exponent: 0n };
  return { isNegative: sign === "-", digits, exponent: BigInt(exponent) + BigInt(whole.length - end) };
}

export function decimalOf(value: JsonNumber): Decimal {
  return decimalIn(numberText(value));
}

export function isWhole(value: JsonNumber): boolean {
  return decimalOf(value).exponent >= 0n;
}

/** In decimal, where 152345.67 is a multiple of 0.01. */
export function isMultiple(value: JsonNumber, step: JsonNumber): boolean {
  const [a, b] = [decimalOf(value), decimalOf(step)];
  if (!a.digits || !b.digits || a.exponent < b.exponent) return !a.digits;
  // More zeros than the step has factors of 2 and 5 make no difference.
  const zeros = Math.min(Number(a.exponent - b.exponent), 4 * b.digits.length);
  return BigInt(a.digits + "0".repeat(zeros)) % BigInt(b.digits) === 0n;
}

function compareDecimals(a: Decimal, b: Decimal): number {
  const signOf = ({ isNegative, digits }: Decimal): number => (isNegative ? -1 : digits ? 1 : 0);
  if (signOf(a) !== signOf(b)) return Math.sign(signOf(a) - signOf(b));
  const longer = a.exponent + BigInt(a.digits.length) - b.exponent - BigInt(b.digits.length);
  if (longer === 0n && a.digits === b.digits) return 0;
  return (longer === 0n ? a.digits > b.digits : longer > 0n) ? signOf(a) : -signOf(a);
}

/** -1, 0 or 1, by the numbers' values as they are written in decimal. */
export function compareNumbers(a: JsonNumber, b: JsonNumber): number {
  if (typeof a === "number" && typeof b === "number") return a === b ? 0 : a < b ? -1 : 1;
  return compareDecimals(decimalOf(a), decimalOf(b));
}

/** The number that some JSON text holds: a double wherever that keeps its value. */
export function numberFrom(text: string): JsonNumber {
  const value = Number(text);
  const written = String(value);
  if (written === text) return value;
  // A server that reads an integer would refuse 1e+21.
  const isRespelt = written.includes("e") && /^-?\d+$/.test(text);
  const isSame = Number.isFinite(value) && !isRespelt && compareDecimals(decimalIn(text), decimalIn(written)) === 0;
  return isSame ? value : JSON.rawJSON(text);
}

/** One spelling for each value. */
export function plainNumber(value: JsonNumber): JsonNumber {
  const { isNegative, digits, exponent } = decimalOf(value);
  return numberFrom(`${isNegative ? "-" : ""}${digits || 0}e${exponent}`);
}

/** Any 16 digits in a row cover one of every 16th character, so the others need no look. */
function hasLongDigits(text: string): boolean {
  const isDigit = (at: number): boolean => {
    const code = text.charCodeAt(at);
    return (code >= 48 && code <= 57) || code === 46;
  };
  for (let at = 15; at < text.length; at += 16) {
    if (!isDigit(at)) continue;
    let [start, end] = [at, at + 1];
    while (start > 0 && isDigit(start - 1)) start--;
    while (end < text.length && isDigit(end)) end++;
    if (end - start >= 16) return true;
  }
  return false;
}

/** A quick look at JSON text, which may be fooled by digits in a string but misses nothing. */
export function mayHoldExactNumber(text: string): boolean {
  if (!hasLongDigits(text) && !HUGE_EXPONENT.test(text)) return false;
  for (const [, number = ""] of text.matchAll(LONG_NUMBER)) {
    if (isNumberText(number) && isExactNumber(numberFrom(number))) return true;
  }
  return false;
}
