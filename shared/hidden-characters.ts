// Controls, format characters (zero-width, direction, tags), fillers, selectors, lone surrogates and
// every space that is not the plain one. Newlines and tabs are visible as layout.
const HIDDEN = /(?![\n\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

// Those that can carry a message which a reader cannot see. A single joiner or selector in an emoji or in a script that
// needs it is ordinary text, as are line ends and odd spaces.
const SMUGGLING =
  /(?<=[^\p{ASCII}\p{DI}]|[\d#*](?=\ufe0f\u20e3))(\ufe0f\u200d|[\ufe0e\ufe0f\u200c\u200d])|(?![\t\n\r\f])[\p{Cc}\p{DI}\ufff9-\ufffb]/gu;
/** What follows the escape character in a terminal's colours, and in what `grep` and `tput` send with them. */
export const COLOUR_CODE = String.raw`(?:\[[\d;:]{0,80}[mK]|\(B)`;
const NOISE = new RegExp(String.raw`^\ufeff|\u001b${COLOUR_CODE}`, "g");

export function stripHidden(text: string): string {
  return text.replace(NOISE, "").replace(SMUGGLING, "$1");
}

/** Whether `stripHidden` would remove more than colours and a byte-order mark. */
export function hidesText(text: string): boolean {
  for (const [, ordinary] of text.replace(NOISE, "").matchAll(SMUGGLING)) if (!ordinary) return true;
  return false;
}

export interface Segment {
  text: string;
  /** `text` is then a label such as `U+202E`. */
  hidden: boolean;
}

function label(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Splits text so that every character a reader would miss stands alone, under its code point. */
export function splitHidden(text: string): Segment[] {
  const segments: Segment[] = [];
  let position = 0;
  for (const match of text.matchAll(HIDDEN)) {
    if (match.index > position) segments.push({ text: text.slice(position, match.index), hidden: false });
    segments.push({ text: label(match[0]), hidden: true });
    position = match.index + match[0].length;
  }
  if (position < text.length) segments.push({ text: text.slice(position), hidden: false });
  return segments;
}

export function revealHidden(text: string): string {
  return text.replace(HIDDEN, (character) => `⟦${label(character)}⟧`);
}

/** JSON that parses to the same value, with every hidden character written as an escape. */
export function visibleJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(HIDDEN, (character) =>
    character
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  );
}
