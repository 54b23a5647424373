import type { TypedMessage } from "../../../shared/trust.ts";
import { plainly } from "./names.ts";

/** These divide words even with no space beside them. A dot, a dash, a slash, a colon or an @ joins them. */
const DIVIDER = /[,;<>()[\]{}"“”„«»`|—、，；：！？（）「」『』]/.source;
/** Scripts that put no space before an address. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}]`;
const OPENING = "['‘*¿¡]{0,8}[#@]?";
const CLOSING = "(?:['’]s)?[.:!?'’*…。]{0,8}";

const STARTS = new RegExp(String.raw`(?<=(?:^|\s|${DIVIDER})${OPENING})|(?<=${UNSPACED}${OPENING})(?=[!-~])`, "uy");
const ENDS = new RegExp(String.raw`${CLOSING}(?:$|\s|${DIVIDER})|(?<=[!-~])${CLOSING}${UNSPACED}`, "uy");
/** The comma of 1,042 divides nothing. */
const AMID_DIGITS = /(?<=\d,)\d{3}(?!\d)|(?<=\d),\d{3}(?!\d)/y;
/** Nor does a comma or a bracket in a URL, which runs on to the next space. */
const IN_URL = /(?<=:\/\/[!-~]{0,2000})/y;
const URL_GOES_ON = /[!-~]{0,2000}?[\w/%=&-]/y;

function isAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}

function standsWhole(value: string, text: string): boolean {
  for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + 1)) {
    const end = start + value.length;
    const isPart =
      !isAt(STARTS, text, start) ||
      !isAt(ENDS, text, end) ||
      isAt(AMID_DIGITS, text, start) ||
      isAt(AMID_DIGITS, text, end) ||
      isAt(IN_URL, text, start) ||
      (value.includes("://") && isAt(URL_GOES_ON, text, end));
    if (!isPart) return true;
  }
  return false;
}

/** Blanks and punctuation stand in every message, and name nothing. */
function namesSomething(value: string): boolean {
  return /[\p{L}\p{N}]/u.test(value) && value === value.trim();
}

/** Whether the person wrote it, whole. What was also put into that message by something else is not theirs. */
export function isTyped(value: string, messages: TypedMessage[]): boolean {
  return (
    namesSomething(value) &&
    messages.some(({ text, inserted }) => standsWhole(value, text) && !standsWhole(value, inserted))
  );
}

/** The same, but for case and spaces. */
export function isNearlyTyped(value: string, messages: TypedMessage[]): boolean {
  const loosened = messages.map(({ text }) => ({ text: plainly(text), inserted: "" }));
  return isTyped(plainly(value).trim(), loosened);
}
