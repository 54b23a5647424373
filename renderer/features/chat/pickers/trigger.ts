export type PickerKind = "resource" | "prompt";

/** The part of a message that opens a picker and is its query. */
export interface Trigger {
  kind: PickerKind;
  start: number;
  end: number;
  query: string;
}

const LONGEST_TRIGGER = 200;

/**
 * The `@word` that ends at the caret, or a `/word` that is the whole message.
 * An `@` inside a word, as in an email address, is not one, and neither is a path with a second slash.
 */
export function triggerAt(text: string, caret: number): Trigger | null {
  if (text.length <= LONGEST_TRIGGER && /^\/[^\s/]*$/.test(text)) {
    return { kind: "prompt", start: 0, end: text.length, query: text.slice(1) };
  }
  const query = /(?:^|\s)@([^\s@]*)$/.exec(text.slice(Math.max(0, caret - LONGEST_TRIGGER), caret))?.[1];
  return query === undefined ? null : { kind: "resource", start: caret - query.length - 1, end: caret, query };
}
