import { messageOf } from "../../../shared/errors.ts";
import { isJsonObject, type JsonObject, nestsDeeperThan, parseJson } from "../../../shared/json.ts";
import type { Tool } from "../../../shared/server.ts";
import { MAX_NESTING, TOO_DEEP } from "../base/limits.ts";

const MAX_CHARACTERS = 4_000_000;

export class InvalidArguments extends Error {}

/** Not a usable JSON object at all, whatever the tool. */
export class MalformedArguments extends InvalidArguments {}

export function parseArguments(text: string): JsonObject {
  if (text.length > MAX_CHARACTERS)
    throw new MalformedArguments("The arguments are longer than the limit of 4 million characters.");
  if (!text.trim()) return {};
  let value: unknown;
  try {
    value = parseJson(text) ?? {};
  } catch (error) {
    throw new MalformedArguments(`The arguments are not valid JSON: ${messageOf(error)}`);
  }
  if (!isJsonObject(value)) throw new MalformedArguments("The arguments must be a JSON object.");
  if (nestsDeeperThan(value, MAX_NESTING)) throw new MalformedArguments(`The object ${TOO_DEEP}.`);
  return value;
}

/** Throws when the arguments break the tool's schema. Returns a warning when that schema is itself unusable. */
export async function checkArguments(tool: Tool, values: JsonObject): Promise<string[]> {
  const verdict = (await import("../base/schema-check.ts")).checkAgainst(tool.inputSchema, values);
  if (verdict.status === "invalid")
    throw new InvalidArguments(`The arguments do not fit the tool's inputSchema: ${verdict.reason}.`);
  return verdict.status === "unchecked"
    ? [`The arguments could not be checked against the tool's inputSchema: ${verdict.reason}`]
    : [];
}
