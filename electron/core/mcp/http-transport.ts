import { setImmediate } from "node:timers/promises";
import { SSEClientTransport, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import type { Fetch } from "../network.ts";
import { settlesWithin } from "../waiting.ts";
import { Gauge } from "./gauge.ts";
import type { RemoteLaunch } from "./launch.ts";
import { lostResponse } from "./wire.ts";

const GOODBYE_MS = 1_000;

/** Cuts a response off when one message in it passes the limit. An event stream has a message a line. */
function limited(response: Response, onTooLarge: (fault: string) => void): Response {
  if (!response.ok || !response.body) return response;
  const isStream = response.headers.get("content-type")?.includes("text/event-stream");
  let gauge = new Gauge();
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    async transform(chunk, output) {
      const lineEnd = isStream ? chunk.lastIndexOf(10) : -1;
      if (lineEnd >= 0) gauge = new Gauge();
      gauge.add(chunk.subarray(lineEnd + 1));
      if (gauge.fault) {
        onTooLarge(gauge.fault);
        return output.error(new Error(gauge.fault));
      }
      output.enqueue(chunk);
      // A flood is taken a chunk at a time.
      if (lineEnd >= 0) await setImmediate();
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}

/** Streamable HTTP, or the HTTP+SSE that came before it. `close` also ends the session on the server. */
export function httpTransport(type: "http" | "sse", { url, headers }: RemoteLaunch, fetch: Fetch): Transport {
  const limitedFetch: Fetch = async (address, init) =>
    limited(await fetch(address, init), (fault) => {
      const { id } = typeof init?.body === "string" ? JSON.parse(init.body) : { id: undefined };
      if (id !== undefined) transport.onmessage?.(lostResponse(id, "too_large", fault));
    });
  const options = { fetch: limitedFetch, requestInit: { headers } };
  const transport: Transport =
    type === "sse" ? new SSEClientTransport(url, options) : new SessionEndingTransport(url, options);
  return transport;
}

class SessionEndingTransport extends StreamableHTTPClientTransport {
  override async close(): Promise<void> {
    this.onerror = undefined;
    await settlesWithin(this.terminateSession(), GOODBYE_MS);
    await super.close();
  }
}
