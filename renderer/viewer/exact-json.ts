import { jsonIn } from "../../shared/content-json.ts";
import { type Json, type JsonObject, nestsDeeperThan } from "../../shared/json.ts";

const MOST_LEVELS = 100;

// TypeScript does not know these yet.
const { rawJSON, isRawJSON } = JSON as unknown as { rawJSON(text: string): Json; isRawJSON(value: unknown): boolean };

function keepDigits(_key: string, value: Json, context?: { source?: string }): Json {
  return typeof value === "number" && context?.source ? rawJSON(context.source) : value;
}

/** JSON whose numbers keep all their digits: a rounded 64-bit id would name another record. */
export function exactJsonIn(text: string): Json | undefined {
  const json = jsonIn(text);
  if (nestsDeeperThan(json, MOST_LEVELS)) return undefined;
  return json !== undefined && /[:,[]\s*-?[\d.]{16}/.test(text) ? jsonIn(text, keepDigits) : json;
}

export function isContainer(value: Json | undefined): value is Json[] | JsonObject {
  return typeof value === "object" && value !== null && !isRawJSON(value);
}
