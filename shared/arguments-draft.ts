import { revealHidden, visibleJson } from "./hidden-characters.ts";
import { isNumberText, numberText, typedNumber } from "./numbers.ts";

export const INPUT_KINDS = ["text", "number", "literal", "json"] as const;
export const GROUP_KINDS = ["list", "object"] as const;

interface Named {
  /** Empty for an item of a list. */
  name: string;
  /** The person typed the name. */
  isCustom?: boolean;
  /** Which of the schema's alternatives the person is filling in. */
  option?: number;
}

/** What one input holds. A `literal` is true, false or null. A null entry leaves the field out. */
export interface InputEntry extends Named {
  kind: (typeof INPUT_KINDS)[number];
  entry: string | null;
  /** Each line ends in CR LF, which a text box would rewrite. */
  isCrlf?: boolean;
  /** Hidden characters are written as `revealHidden` writes them. */
  isMarked?: boolean;
}

export interface GroupEntry extends Named {
  kind: (typeof GROUP_KINDS)[number];
  entry: FieldEntry[];
}

export type FieldEntry = InputEntry | GroupEntry;

export interface FieldsDraft {
  mode: "fields";
  fields: FieldEntry[];
  option?: number;
}

/** Arguments that a person is writing, in a form or as JSON text. They need not be valid yet, and need no schema. */
export type ArgumentsDraft = FieldsDraft | { mode: "json"; text: string };

export function isGroup(field: FieldEntry): field is GroupEntry {
  return Array.isArray(field.entry);
}

/** Text in a form that a text box shows whole and gives back unchanged. */
export function textEntry(name: string, text: string): InputEntry {
  const isCrlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
  const lines = isCrlf ? text.replaceAll("\r\n", "\n") : text;
  const isMarked = revealHidden(lines) !== lines;
  const entry = isMarked ? revealHidden(lines.replaceAll("⟦", "⟦U+27E6⟧")) : lines;
  return { name, kind: "text", entry, ...(isCrlf && { isCrlf }), ...(isMarked && { isMarked }) };
}

function textOf({ isCrlf, isMarked }: InputEntry, entry: string): string {
  const text = isCrlf ? entry.replaceAll("\n", "\r\n") : entry;
  if (!isMarked) return text;
  return text.replace(/⟦U\+((?:10|[\dA-F])?[\dA-F]{4})⟧/g, (_, code) => String.fromCodePoint(Number(`0x${code}`)));
}

/** Undefined when the entry cannot be read. */
export function inputJson(field: InputEntry): string | undefined {
  if (field.entry === null) return undefined;
  if (field.kind === "text") return visibleJson(textOf(field, field.entry));
  const typed = field.entry.trim();
  if (isNumberText(typed)) return typed;
  if (field.kind === "number") {
    const number = typedNumber(typed);
    return number === undefined ? undefined : numberText(number);
  }
  try {
    JSON.parse(typed);
  } catch {
    return undefined;
  }
  // As typed, because parsing and printing would round a large number.
  return typed;
}

export function unreadable({ kind }: InputEntry): string {
  return `must be ${kind === "number" ? "a number" : "valid JSON"}`;
}

/** What is wrong with a name that the person typed, if anything. */
export function nameProblem(field: FieldEntry, siblings: FieldEntry[]): string | undefined {
  if (!field.isCustom) return undefined;
  if (field.name === "") return "must have a name";
  const isTaken = siblings.some((it) => it !== field && it.name === field.name && it.entry !== null);
  return isTaken ? "must be given only once" : undefined;
}

/** Throws for a field that cannot be read, naming it as the check against a schema would. */
export function fieldJson(field: FieldEntry, path: string[] = []): string {
  function refuse(place: string[], problem: string): never {
    throw new Error(`"${revealHidden(place.join("."))}" ${problem}.`);
  }
  if (!isGroup(field)) return inputJson(field) ?? refuse(path, unreadable(field));
  const isList = field.kind === "list";
  const members = field.entry.flatMap((member, index) => {
    if (member.entry === null) return [];
    const place = [...path, isList ? String(index) : member.name];
    const problem = nameProblem(member, field.entry);
    if (problem) refuse(place, problem);
    return `${isList ? "" : `${visibleJson(member.name)}: `}${fieldJson(member, place)}`;
  });
  const inside = members.length === 0 ? "" : `\n  ${members.join(",\n").replaceAll("\n", "\n  ")}\n`;
  return isList ? `[${inside}]` : `{${inside}}`;
}

/** The JSON text that a draft stands for. Throws for a field that cannot be read. */
export function draftToJson(draft: ArgumentsDraft): string {
  return draft.mode === "json" ? draft.text : fieldJson({ name: "", kind: "object", entry: draft.fields });
}
