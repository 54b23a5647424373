import { isJsonObject, type Json, type JsonObject, rounded } from "../../../../shared/json.ts";

const PAYLOAD = "foyer/payload";
const UNCACHED = { ttlMs: 0, cacheScope: "private" };

/** For each method whose result Foyer reads itself, so that one bad item fails alone, the least that the SDK accepts. */
const EMPTY_RESULTS = new Map<string, object>([
  ["tools/list", { tools: [], ...UNCACHED }],
  ["tools/call", { content: [] }],
  ["resources/list", { resources: [], ...UNCACHED }],
  ["resources/templates/list", { resourceTemplates: [], ...UNCACHED }],
  ["resources/read", { contents: [], ...UNCACHED }],
  ["prompts/list", { prompts: [], ...UNCACHED }],
  ["prompts/get", { messages: [] }],
  ["completion/complete", { completion: { values: [] } }],
  ...["get", "update", "result", "cancel"].map((name): [string, object] => [`tasks/${name}`, {}]),
]);

/** A result as the server sent it. */
export function payloadOf(result: { _meta?: Record<string, unknown> }): JsonObject {
  return (result._meta?.[PAYLOAD] ?? result) as JsonObject;
}

/** A result that is no object is taken for the field that it should have been in. */
export function asResult(result: Json | undefined, field = "content"): JsonObject {
  return isJsonObject(result) ? result : result === null || result === undefined ? {} : { [field]: result };
}

/** Foyer uses neither the name nor the version, but the SDK demands both. */
function greeting({ serverInfo, capabilities, instructions, ...rest }: JsonObject): JsonObject {
  const { name, version } = asResult(serverInfo);
  return {
    ...rest,
    serverInfo: { name: String(name ?? ""), version: String(version ?? "") },
    capabilities: capabilities ?? {},
    ...(typeof instructions === "string" && { instructions }),
  };
}

/** Shows the SDK an empty result, which it cannot reject, and carries the real one past it. */
export function strictResult(method: string, result: Json | undefined): object {
  const empty = EMPTY_RESULTS.get(method);
  if (empty) return { resultType: "complete", ...empty, _meta: { [PAYLOAD]: asResult(result, Object.keys(empty)[0]) } };
  const fields = isJsonObject(result) ? rounded(result) : {};
  return method === "initialize" ? greeting(fields) : fields;
}

export function strictError(error: Json): { code: number; message: string; data: Json | undefined } {
  const { code, message = error, data } = isJsonObject(error) ? error : ({} as JsonObject);
  const text = typeof message === "string" ? message : "The server reported an error without a message.";
  return { code: Number.isInteger(code) ? Number(code) : -32603, message: text, data };
}
