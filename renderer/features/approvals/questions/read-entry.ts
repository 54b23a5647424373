import type { Entry, FormField } from "../../../../shared/form-fields.ts";
import type { Json } from "../../../../shared/json.ts";
import { compareNumbers, isWhole, type JsonNumber, numberText, typedNumber } from "../../../../shared/numbers.ts";

/** With neither, the field is left out of the answer. */
export interface Reading {
  value?: Json;
  problem?: string;
}

const EMAIL = /^[^\s@]+@[^\s@.]+(\.[^\s@.]+)+$/;

/** A field's bounds in words, such as "1 to 3". Empty when it has none. */
export function boundsOf(field: FormField): string {
  const [least, most] = [field.least, field.most].map((bound) => (bound === undefined ? bound : numberText(bound)));
  const unit = ["number", "integer", "several"].includes(field.kind)
    ? ""
    : ` character${(most ?? least) === "1" ? "" : "s"}`;
  if (least === undefined) return most === undefined ? "" : `at most ${most}${unit}`;
  if (most === undefined) return `at least ${least}${unit}`;
  return least === most ? `exactly ${most}${unit}` : `${least} to ${most}${unit}`;
}

function bounded(field: FormField, value: Json, size: JsonNumber, verb: string): Reading {
  const fits = compareNumbers(size, field.least ?? size) >= 0 && compareNumbers(size, field.most ?? size) <= 0;
  return fits ? { value } : { problem: `${verb} ${boundsOf(field)}.` };
}

function readNumber(field: FormField, text: string): Reading {
  const value = typedNumber(text);
  if (value === undefined) return { problem: "Enter a number." };
  if (field.kind === "integer" && !isWhole(value)) return { problem: "Enter a whole number." };
  return bounded(field, value, value, "Enter");
}

function readText(field: FormField, text: string): Reading {
  if (field.kind === "email" && !EMAIL.test(text)) return { problem: "Enter an address such as name@example.com." };
  if (field.kind === "uri" && (!URL.canParse(text) || /\s/.test(text))) {
    return { problem: "Enter a full address such as https://example.com." };
  }
  return bounded(field, text, [...text].length, "Enter");
}

export function readEntry(field: FormField, entry: Entry): Reading {
  const { kind, isRequired } = field;
  if (entry === null) return { problem: "Complete the date, or clear it." };
  if (typeof entry === "boolean") return { value: entry };
  if (Array.isArray(entry)) {
    return entry.length === 0 && !isRequired && field.least ? {} : bounded(field, entry, entry.length, "Choose");
  }
  if (entry.trim() === "") return isRequired ? { problem: kind === "one" ? "Choose one." : "Fill this in." } : {};
  if (kind === "one") return { value: entry };
  if (kind === "number" || kind === "integer") return readNumber(field, entry.trim());
  if (kind === "date-time") return { value: new Date(entry).toISOString().replace(".000", "") };
  return readText(field, kind === "text" ? entry : entry.trim());
}
