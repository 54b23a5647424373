import {
  type Client,
  ProtocolError,
  type RequestOptions,
  type Tool as SdkTool,
  type ServerCapabilities,
  type Transport,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import type { JsonObject } from "../../../../shared/json.ts";
import type { Tool } from "../../../../shared/server.ts";
import { currentCallId, type Loss, lossOf, unwrapResult } from "./lenient-transport.ts";

export { asResult } from "./lenient-transport.ts";

/** The SDK insists on a time limit. Ours is the signal. */
export const NO_TIMEOUT = 2 ** 31 - 1;
const ANY_RESULT = z.looseObject({});

/** `auto` probes for the stateless revision and falls back to `initialize`; `sse` is that over HTTP+SSE. */
export type HandshakeMode = "auto" | "modern" | "legacy" | "sse";

export interface SendOptions extends Pick<RequestOptions, "signal" | "timeout" | "onprogress"> {
  /** Makes the request a `tools/call` of this tool. */
  tool?: Tool;
  /** The call that the log files the request under. */
  callId?: string | null;
}

/** A request left, and no response that can be read will come. The server may have acted on it. */
export class ResponseLost extends Error {
  readonly loss: Loss;

  constructor(loss: Loss, message: string) {
    super(message);
    this.loss = loss;
  }
}

/** A JSON-RPC error that the server sent in answer to a session's request. */
export function isServerError(error: unknown): error is ProtocolError {
  return error instanceof ProtocolError;
}

function rethrow(error: Error): never {
  const loss = lossOf(error);
  throw loss ? new ResponseLost(loss, error.message) : error;
}

/** A server that has shaken hands. It takes a request and gives the result as the server sent it. */
export class Session {
  /** For subscriptions and the transport's events. The results that it gives are only envelopes. */
  readonly sdk: Client;
  readonly transport: Transport;
  /** What to try first next time. */
  readonly preferredMode: HandshakeMode;
  readonly protocol: string;
  /** It speaks the stateless revision. */
  readonly isModern: boolean;

  constructor(sdk: Client, transport: Transport, preferredMode: HandshakeMode) {
    this.sdk = sdk;
    this.transport = transport;
    this.preferredMode = preferredMode;
    this.protocol = sdk.getNegotiatedProtocolVersion() ?? "";
    this.isModern = sdk.getProtocolEra() === "modern";
  }

  get capabilities(): ServerCapabilities {
    return this.sdk.getServerCapabilities() ?? {};
  }

  get instructions(): string {
    return this.sdk.getInstructions() ?? "";
  }

  /** What the server says that it is for. */
  get purpose(): string {
    const { description, title } = this.sdk.getServerVersion() ?? {};
    return description?.trim() || title?.trim() || "";
  }

  /** Sends the request once, and never again. */
  async request(method: string, params: JsonObject, { tool, callId, ...rest }: SendOptions): Promise<JsonObject> {
    const options = { ...rest, timeout: rest.timeout ?? NO_TIMEOUT };
    // With a definition the SDK mirrors arguments into headers and never resends. Foyer checks the output itself.
    const toolDefinition = { name: tool?.name, inputSchema: tool?.inputSchema } as SdkTool;
    const send = (): Promise<object> =>
      tool
        ? this.sdk.callTool({ ...params, name: tool.name }, { ...options, toolDefinition })
        : this.sdk.request({ method, params }, ANY_RESULT, options);
    return unwrapResult(await (callId ? currentCallId.run(callId, send) : send()).catch(rethrow));
  }

  async ping(options: Pick<RequestOptions, "signal" | "timeout">): Promise<void> {
    await (this.isModern ? this.sdk.discover(options) : this.sdk.ping(options)).catch(rethrow);
  }
}
