import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const PAGE = "Foyer has the answer. You can close this tab and go back to it.";

export interface Callback {
  redirectUri: string;
  state: string;
  /** The query of the first request that brings `state` back. */
  response: Promise<URLSearchParams>;
  close(): void;
}

/** Listens on loopback for the one request that ends a sign-in. Port 0 takes any free one. */
export async function listenForCallback(port: number, signal: AbortSignal): Promise<Callback> {
  const state = randomBytes(24).toString("base64url");
  const response = Promise.withResolvers<URLSearchParams>();
  const server = createServer((request, reply) => {
    const url = URL.parse(request.url ?? "", "http://127.0.0.1");
    const isOurs = url?.pathname === "/callback" && url.searchParams.get("state") === state;
    reply.writeHead(isOurs ? 200 : 400, { "content-type": "text/plain; charset=utf-8", connection: "close" });
    reply.end(isOurs ? PAGE : "This is not the sign-in that Foyer is waiting for.");
    if (!isOurs) return;
    server.close();
    response.resolve(url.searchParams);
  });
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch {
    throw new Error(`The sign-in needs port ${port}, which is taken. Free it, or change "callbackPort".`);
  }
  signal.addEventListener("abort", () => response.reject(signal.reason));
  // An abort may come before anyone awaits the response.
  response.promise.catch(() => {});
  const redirectUri = `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`;
  return { redirectUri, state, response: response.promise, close: () => void server.close() };
}
