import { isJsonObject, type JsonObject } from "../../../../shared/json.ts";
import type { Masker } from "../../base/masker.ts";

const PROSE = new Set(["description", "title"]);
/** In a schema these hold values that go back to the server, whatever their keys are called. */
const VALUES = new Set(["const", "enum", "default"]);
const SAMPLES = new Set(["default", "example", "examples", "$comment"]);

/** Masks descriptions and titles only, since a name with a hole in it is useless. */
export function maskProse<T>(value: T, masker: Masker, parentKey = ""): T {
  if (Array.isArray(value)) return value.map((item) => maskProse(item, masker)) as T;
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => {
    if (typeof item === "string") return [key, PROSE.has(key) ? masker.mask(item) : item];
    return [key, VALUES.has(key) && parentKey !== "properties" ? item : maskProse(item, masker, key)];
  });
  return Object.fromEntries(entries);
}

/** A masked default would be sent back in place of the real one, which the server applies anyway. */
function withoutKeysAsValues<T>(value: T, masker: Masker, parentKey = ""): T {
  if (Array.isArray(value)) return value.map((item) => withoutKeysAsValues(item, masker)) as T;
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).flatMap(([key, item]) => {
    if (parentKey !== "properties" && SAMPLES.has(key)) return masker.maskAll(item) === item ? [[key, item]] : [];
    return [[key, parentKey !== "properties" && VALUES.has(key) ? item : withoutKeysAsValues(item, masker, key)]];
  });
  return Object.fromEntries(entries);
}

/** For a tool, a prompt or a form, whose names and choices go back to the server. */
export function maskDefinition<T>(value: T, masker: Masker): T {
  return masker.maskAll(value) === value ? value : maskProse(withoutKeysAsValues(value, masker), masker);
}

/** The page that a question opens is the server's own, and may need the token in its address. */
export function maskQuestion(request: JsonObject, masker: Masker): JsonObject {
  if (!isJsonObject(request.params)) return request;
  const { url, requestedSchema, ...rest } = request.params;
  const form = requestedSchema && { requestedSchema: maskDefinition(requestedSchema, masker) };
  return { ...request, params: { ...masker.maskAll(rest), ...(url ? { url } : {}), ...(form || {}) } };
}
