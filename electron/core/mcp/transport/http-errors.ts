import { ProtocolError, SdkHttpError, SseError, type Transport } from "@modelcontextprotocol/client";
import { isJsonObject, type JsonObject, optionalText } from "../../../../shared/json.ts";
import { causesOf } from "../errors.ts";

const MAX_QUOTE = 600;
/** The HTTP+SSE transport reports a refused request only in words. */
const REFUSED_POST = /^Error POSTing to endpoint \(HTTP (\d+)\): (.*)/s;

function refusalIn(error: unknown): { status: number | undefined; body: string } | undefined {
  for (const cause of causesOf(error)) {
    if (cause instanceof SdkHttpError) return { status: Number(cause.data.status), body: String(cause.data.text) };
    if (cause instanceof SseError) return { status: cause.code, body: "" };
    const [, status, body = ""] = REFUSED_POST.exec(cause.message) ?? [];
    if (status) return { status: Number(status), body };
  }
  return undefined;
}

export function httpStatusOf(error: unknown): number | undefined {
  return refusalIn(error)?.status;
}

/** The JSON body of an HTTP error, with the fields of its `error` on top. */
function errorBodyOf(error: unknown): JsonObject {
  try {
    const body = JSON.parse(refusalIn(error)?.body ?? "");
    return {
      ...body,
      ...(isJsonObject(body.error) ? body.error : optionalText(body.error) && { message: body.error }),
    };
  } catch {
    return {};
  }
}

/** The server's own sentence in an HTTP error, ready to follow another. Empty when there is none. */
export function quoteOf(error: unknown): string {
  const { message, detail } = errorBodyOf(error);
  const words = optionalText(message) ?? optionalText(detail);
  return words ? ` It said: ${words.slice(0, MAX_QUOTE).toWellFormed()}` : "";
}

/** On 2026-07-28 some JSON-RPC errors come as HTTP errors: an unknown method is a 404. */
export function rpcCodeOf(error: unknown): unknown {
  return error instanceof ProtocolError ? error.code : errorBodyOf(error).code;
}

/** The specification says 404. Servers that follow the SDK's examples say 400, and name the session. */
export function isSessionExpired(error: unknown, { sessionId }: Transport): boolean {
  const { status, body = "" } = refusalIn(error) ?? {};
  return Boolean(sessionId) && (status === 404 || (status === 400 && /session/i.test(body)));
}
