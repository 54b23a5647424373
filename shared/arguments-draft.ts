import { revealHidden, visibleJson } from "./hidden-characters.ts";

export const FIELD_KINDS = ["text", "number", "choice", "json"] as const;

/** What one input of a form holds. Except in a `text` field, that is JSON. */
export interface FieldEntry {
  name: string;
  kind: (typeof FIELD_KINDS)[number];
  /** Null leaves the argument out. */
  entry: string | null;
}

/** Arguments that a person is writing, in a form or as JSON text. They need not be valid yet. */
export type ArgumentsDraft<Field extends FieldEntry = FieldEntry> =
  { mode: "fields"; fields: Field[] } | { mode: "json"; text: string };

function jsonOf({ name, kind }: FieldEntry, entry: string): string {
  if (kind === "text") return visibleJson(entry);
  try {
    JSON.parse(entry);
  } catch {
    throw new Error(`"${revealHidden(name)}" must be ${kind === "number" ? "a number" : "valid JSON"}.`);
  }
  // As typed, because parsing and printing would round a large number.
  return entry.trim().replaceAll("\n", "\n  ");
}

/** The JSON text that a draft stands for. Throws for a field that cannot be read. */
export function draftToJson(draft: ArgumentsDraft): string {
  if (draft.mode === "json") return draft.text;
  const members = draft.fields.flatMap((field) =>
    field.entry === null ? [] : [`  ${visibleJson(field.name)}: ${jsonOf(field, field.entry)}`],
  );
  return members.length === 0 ? "{}" : `{\n${members.join(",\n")}\n}`;
}
