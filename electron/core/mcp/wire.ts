import { AsyncLocalStorage } from "node:async_hooks";
import type { JSONRPCMessage, Transport, TransportSendOptions } from "@modelcontextprotocol/client";
import { isJsonObject, type Json, type JsonObject, nestsDeeperThan } from "../../../shared/json.ts";
import { MAX_NESTING, TOO_DEEP } from "./limits.ts";
import type { ServerLog } from "./server-log.ts";

const PAYLOAD = "foyer/payload";
const LOST = Symbol("lost");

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

type Id = string | number;
export type Loss = "dropped" | "too_large";

/** Names the call that a request belongs to, for the log. */
export const currentCallId = new AsyncLocalStorage<string>();

/** Stands in for a response that will never arrive. No server can imitate its symbol. */
export function lostResponse(id: Id, loss: Loss): JSONRPCMessage {
  const error = { code: -32603, message: "The server's response was lost.", data: { [LOST]: loss } };
  return { jsonrpc: "2.0", id, error };
}

export function lossOf(error: unknown): Loss | undefined {
  return (error as { data?: { [LOST]?: Loss } } | undefined)?.data?.[LOST];
}

/** A result as the server sent it. */
export function payloadOf(result: { _meta?: Record<string, unknown> }): JsonObject {
  return (result._meta?.[PAYLOAD] ?? result) as JsonObject;
}

/** Shows the SDK an empty result, which it cannot reject, and carries the real one past it. */
function envelope(method: string, result: JsonObject): object {
  const empty = EMPTY_RESULTS.get(method);
  return empty ? { resultType: "complete", ...empty, _meta: { [PAYLOAD]: result } } : result;
}

function strictError(error: Json): object {
  const { code, message = error, data } = isJsonObject(error) ? error : ({} as JsonObject);
  const text = typeof message === "string" ? message : "The server reported an error without a message.";
  return { code: Number.isInteger(code) ? code : -32603, message: text, data };
}

/** Sits between one SDK client and a transport: logs the traffic, and mends what the SDK would hang or choke on. */
export class Wire implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  onerror?: (error: Error) => void;
  /** The server answered `server/discover`, though perhaps after the SDK had given up on it. */
  sawDiscovery = false;
  readonly hasPerRequestStream: boolean;
  readonly #inner: Transport;
  readonly #log: ServerLog;
  readonly #requests = new Map<Id, { method: string; since: number; callId: string | undefined }>();

  constructor(inner: Transport, log: ServerLog, { isStdio }: { isStdio: boolean }) {
    this.#inner = inner;
    this.#log = log;
    this.hasPerRequestStream = Boolean(inner.hasPerRequestStream);
    // By these two the SDK knows a pipe, where silence after its probe means an older server.
    if (isStdio) Object.assign(this, { stderr: null, pid: null });
  }

  get sessionId(): string | undefined {
    return this.#inner.sessionId;
  }

  setProtocolVersion(version: string): void {
    this.#inner.setProtocolVersion?.(version);
  }

  start(): Promise<void> {
    this.#inner.onmessage = (message) => this.#receive(message as JsonObject);
    this.#inner.onclose = () => this.onclose?.();
    this.#inner.onerror = (error) => this.onerror?.(error);
    return this.#inner.start();
  }

  /** Leaves the transport to its owner, who may try another handshake on it. */
  async close(): Promise<void> {
    this.#inner.onmessage = this.#inner.onclose = this.#inner.onerror = undefined;
    this.onclose?.();
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    const { id, method, params } = message as { id?: Id; method?: string; params?: { requestId?: Id } };
    const callId = /^(tools\/call|tasks\/)/.test(method ?? "")
      ? currentCallId.getStore()
      : this.#requests.get(params?.requestId ?? "")?.callId;
    this.#log.add("sent", JSON.stringify(message), { method, callId });
    if (method === "notifications/cancelled") this.#requests.delete(params?.requestId ?? "");
    if (id === undefined || !method) return this.#inner.send(message, options);

    this.#requests.set(id, { method, since: performance.now(), callId });
    options?.requestSignal?.addEventListener("abort", () => this.#requests.delete(id), { once: true });
    const onRequestStreamEnd = (): void => {
      if (this.#requests.delete(id) && !options?.onRequestStreamEnd) this.onmessage?.(lostResponse(id, "dropped"));
      options?.onRequestStreamEnd?.();
    };
    try {
      await this.#inner.send(message, { ...options, onRequestStreamEnd });
    } catch (error) {
      this.#requests.delete(id);
      throw error;
    }
  }

  #receive(message: JsonObject): void {
    // Well above the limit, so that an item that breaks it can still fail alone, with its name.
    const text = nestsDeeperThan(message, 20 * MAX_NESTING) ? `A message that ${TOO_DEEP}.` : JSON.stringify(message);
    if (typeof message.method === "string") {
      const token = isJsonObject(message.params) ? message.params.progressToken : undefined;
      this.#log.add("received", text, { method: message.method, callId: this.#requests.get(token as Id)?.callId });
      this.onmessage?.(message as JSONRPCMessage);
      return;
    }
    const id = message.id as Id;
    const request = this.#requests.get(id);
    this.#requests.delete(id);
    const ms = request && Math.round(performance.now() - request.since);
    this.#log.add("received", text, { method: request?.method, callId: request?.callId, ms });
    if (!request) return;
    const result = isJsonObject(message.result) ? message.result : {};
    if (request.method === "server/discover" && Array.isArray(result.supportedVersions)) this.sawDiscovery = true;
    // Rebuilt in its strict form: the SDK ignores any other, and the request would wait for ever.
    const body = message.error ? { error: strictError(message.error) } : { result: envelope(request.method, result) };
    // Later than any progress that came in the same chunk, which the SDK handles a tick late.
    queueMicrotask(() => this.onmessage?.({ jsonrpc: "2.0", id, ...body } as JSONRPCMessage));
  }
}
