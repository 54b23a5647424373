import type { Entry, FormField } from "../../shared/form-fields.ts";
import type { Json } from "../../shared/json.ts";

/** With neither, the field is left out of the answer. */
export interface Reading {
  value?: Json;
  problem?: string;
}

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const EMAIL = /^[^\s@]+@[^\s@.]+(\.[^\s@.]+)+$/;

/** A field's bounds in words, such as "1 to 3". Empty when it has none. */
export function boundsOf({ kind, least, most }: FormField): string {
  const unit = ["number", "integer", "several"].includes(kind) ? "" : ` character${(most ?? least) === 1 ? "" : "s"}`;
  if (least === undefined) return most === undefined ? "" : `at most ${most}${unit}`;
  if (most === undefined) return `at least ${least}${unit}`;
  return least === most ? `exactly ${most}${unit}` : `${least} to ${most}${unit}`;
}

function bounded(field: FormField, value: Json, size: number, verb: string): Reading {
  const fits = size >= (field.least ?? size) && size <= (field.most ?? size);
  return fits ? { value } : { problem: `${verb} ${boundsOf(field)}.` };
}

function readNumber(field: FormField, text: string): Reading {
  const value = Number(text);
  if (!DECIMAL.test(text) || !Number.isFinite(value)) return { problem: "Enter a number." };
  if (field.kind === "integer" && !Number.isInteger(value)) return { problem: "Enter a whole number." };
  if (field.kind === "integer" && !Number.isSafeInteger(value)) return { problem: "This number is too large." };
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
