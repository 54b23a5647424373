import { AsyncLocalStorage } from "node:async_hooks";
import {
  type JSONRPCMessage,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import type { Fetch } from "../../base/network.ts";
import { settlesWithin } from "../../base/waiting.ts";
import { LaterRoundFailed } from "../connection/failure.ts";
import type { RemoteLaunch } from "../connection/launch.ts";
import type { ServerLog } from "../connection/server-log.ts";
import { limited, relayed } from "./http-messages.ts";

const GOODBYE_MS = 1_000;

class SessionEndingTransport extends StreamableHTTPClientTransport {
  override async close(): Promise<void> {
    this.onerror = undefined;
    await settlesWithin(this.terminateSession(), GOODBYE_MS);
    await super.close();
  }
}

/** Streamable HTTP, or the HTTP+SSE that came before it. `close` also ends the session on the server. */
export function httpTransport(
  type: "http" | "sse",
  { url, headers }: RemoteLaunch,
  fetch: Fetch,
  log: ServerLog,
): Transport {
  const relayingFetch: Fetch = async (address, init) => {
    const sent = type === "http" && typeof init?.body === "string" ? JSON.parse(init.body) : {};
    const response = await fetch(address, init).catch((error) => {
      const isLaterRound = (sent.params?.requestState ?? sent.params?.inputResponses) !== undefined;
      throw isLaterRound && !init?.signal?.aborted ? new LaterRoundFailed(error) : error;
    });
    const requestId = sent.method ? sent.id : undefined;
    const carriesMessages = requestId !== undefined || (init?.method ?? "GET") === "GET";
    // Bound, so that a question on a call's stream is known to be that call's.
    const deliver = AsyncLocalStorage.bind((message: object) => transport.onmessage?.(message as JSONRPCMessage));
    return carriesMessages ? relayed(response, { requestId, deliver, log }) : limited(response);
  };
  const options = { fetch: relayingFetch, requestInit: { headers } };
  const transport: Transport =
    type === "sse" ? new SSEClientTransport(url, options) : new SessionEndingTransport(url, options);
  return transport;
}
