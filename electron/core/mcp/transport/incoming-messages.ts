import { isJsonObject, type Json, type JsonObject, parseJson } from "../../../../shared/json.ts";

const MAX_STARTS = 8;
// Not "method": a server that prints the requests it gets would seem to send them.
const MESSAGE_START = /\{\s*"(?:jsonrpc|id|result|error)"\s*:/g;
const STRING_OR_NON_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(NaN|-?Infinity)/g;

/** Python writes NaN and Infinity, which JSON lacks. They become text. */
function withNonNumbersQuoted(text: string): string {
  return text.replace(STRING_OR_NON_NUMBER, (token, nonNumber) => (nonNumber ? `"${token}"` : token));
}

function parseLeniently(text: string): Json | undefined {
  for (const normalise of [String, withNonNumbersQuoted]) {
    try {
      return parseJson(normalise(text));
    } catch {
      if (!/NaN|Infinity/.test(text)) break;
    }
  }
  return undefined;
}

/** Without "jsonrpc", only the exact shape of a response tells it from a line of a JSON log. */
function isMessage(value: Json | undefined): value is JsonObject {
  return isJsonObject(value) && ("jsonrpc" in value || /^(error,id|id,result)$/.test(Object.keys(value).sort().join()));
}

/** The messages on one line of a server's output, which may start with a banner or a byte-order mark. */
export function messagesIn(line: string): JsonObject[] {
  // A failed parse is slow, and a flood of plain lines would pay for it each time.
  if (!line.includes("{")) return [];
  const whole = parseLeniently(line.trimStart());
  if (whole !== undefined) return [whole].flat().filter(isMessage);
  for (const { index } of line.matchAll(MESSAGE_START).take(MAX_STARTS)) {
    const message = parseLeniently(line.slice(index));
    if (isMessage(message)) return [message];
  }
  return [];
}

/** SDKs write a response's id either first or last. */
export function idAtEitherEnd(start: string, end: string): string | undefined {
  const first = /^\s*\{\s*(?:"jsonrpc"\s*:\s*"2.0"\s*,\s*)?"id"\s*:\s*"?([\w-]+)/.exec(start);
  const last = /"id"\s*:\s*"?([\w-]+)"?\s*(?:,\s*"jsonrpc"\s*:\s*"2.0"\s*)?\}\s*$/.exec(end);
  return (first ?? last)?.[1];
}

/** The request that a line set out to answer, though it is not JSON. */
export function idOfBrokenResponse(line: string): string | undefined {
  const [start, end] = [line.slice(0, 200), line.slice(-200)];
  const isResponse = /^\s*\{/.test(start) && /"(result|error)"\s*:/.test(start) && /"jsonrpc"/.test(start + end);
  return isResponse ? idAtEitherEnd(start, end) : undefined;
}
