import {
  decimalOf,
  isJsonNumber,
  isNumberText,
  type JsonNumber,
  numberFrom,
  numberText,
} from "../../../shared/numbers.ts";
import type { Scalar } from "../../../shared/trust.ts";
import { wildcard } from "../base/wildcard.ts";
import { plainly } from "./names.ts";

const WRAPPING = new Set(" \t\r\n\"'`‘’“”[]{}()/");

/** Equal only for values of one type and one value, however many digits a number has. */
export function valueKey(value: Scalar): string {
  if (!isJsonNumber(value)) return JSON.stringify(value);
  const { isNegative, digits, exponent } = decimalOf(value);
  return `${isNegative ? "-" : ""}${digits}e${exponent}`;
}

function unwrapped(text: string): string {
  let [start, end] = [0, text.length];
  while (WRAPPING.has(text.charAt(start))) start++;
  while (WRAPPING.has(text.charAt(end - 1))) end--;
  return start < end ? text.slice(start, end) : text;
}

/** The ways in which a server, or the writer of a rule, may have meant a value. */
export interface Spellings {
  key: string;
  text: string;
  /** The text, and its items if it reads as a list. */
  items: Set<string>;
  isNumber: boolean;
  /** The number that it is or spells, as a key and as a double. */
  numberKey?: string;
  rounded?: number;
}

function numberIn(text: string): JsonNumber | undefined {
  const bare = text.replace(/^\+?0*(?=\d)/, "");
  return isNumberText(bare) ? numberFrom(bare) : undefined;
}

export function spellingsOf(value: Scalar): Spellings {
  const text = unwrapped(plainly(isJsonNumber(value) ? numberText(value) : String(value)).trim());
  const number = numberIn(text);
  return {
    key: valueKey(value),
    text,
    items: new Set([
      text,
      ...text
        .split(/[,;|\n]/)
        .filter(Boolean)
        .map(unwrapped),
    ]),
    isNumber: isJsonNumber(value),
    numberKey: number === undefined ? undefined : valueKey(number),
    rounded: number === undefined ? undefined : Number(numberText(number)),
  };
}

/**
 * Many servers take "PROD" for "prod", and "5" for 5. A rule's number may also have been saved for the text "1.10", or
 * rounded from a long id. One that kept all its digits stands for no other.
 */
export function resemblance(wanted: Scalar): (value: Spellings) => boolean {
  const { text, items, isNumber, numberKey } = spellingsOf(wanted);
  const fitsPattern = text.includes("*") ? wildcard(text) : undefined;
  return (value) =>
    value.items.has(text) ||
    items.has(value.text) ||
    value.rounded === wanted ||
    (numberKey !== undefined && numberKey === value.numberKey && (isNumber || value.isNumber)) ||
    (fitsPattern?.(value.text) ?? false);
}
