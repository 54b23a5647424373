// The SDK's HTTP transports drop any message that is not strictly formed. So Foyer reads the messages of a response
// itself, as it does on a pipe, and leaves the SDK only what it needs to resume a stream.

import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";
import {
  type JSONRPCMessage,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { Fetch } from "../../base/network.ts";
import { settlesWithin } from "../../base/waiting.ts";
import { LaterRoundFailed } from "../errors.ts";
import type { RemoteLaunch } from "../launch/launch.ts";
import { EventSplitter } from "./event-stream.ts";
import { idAtEitherEnd, idOfBrokenResponse, messagesIn } from "./incoming-messages.ts";
import { lostResponse, RECEIPT, receivedTexts } from "./lenient-transport.ts";
import { MessageLimit, SLICE_BYTES } from "./message-limit.ts";
import type { ServerLog } from "./server-log.ts";

const GOODBYE_MS = 1_000;
const UNREADABLE = "The server's answer is not valid JSON-RPC. Its log shows it.";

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
    return carriesMessages ? relayMessages(response, { requestId, deliver, log }) : withMessageLimit(response);
  };
  const options = { fetch: relayingFetch, requestInit: { headers } };
  const transport: Transport =
    type === "sse" ? new SSEClientTransport(url, options) : new SessionEndingTransport(url, options);
  return transport;
}

type Body = AsyncIterable<Uint8Array>;

interface Recipient {
  /** Of the request that this is the response to. A stream that was opened with GET has none. */
  requestId: string | number | undefined;
  deliver(message: object): void;
  log: ServerLog;
}

/** What piles up while Foyer is busy arrives as one chunk, which may hold thousands of messages. */
async function* inSlices(body: Body): Body {
  for await (const chunk of body)
    for (let start = 0; start < chunk.length; start += SLICE_BYTES) yield chunk.subarray(start, start + SLICE_BYTES);
}

/** Ends a body of which one message has passed a limit. */
function cutOff(fault: string, { requestId, deliver }: Recipient): never {
  if (requestId !== undefined) deliver(lostResponse(requestId, "too_large", fault));
  throw new Error(fault);
}

/** Returns whether the text held a response, readable or not. */
function deliverAll(text: string, isWholeBody: boolean, { requestId, deliver, log }: Recipient): boolean {
  const messages = messagesIn(text);
  const answeredId = isWholeBody ? requestId : messages.length === 0 ? idOfBrokenResponse(text) : undefined;
  const responses = messages.filter(({ method }) => !method);
  for (const response of responses) response.id ??= requestId ?? null;
  if (messages.length === 1) receivedTexts.set(messages[0] as object, text);
  if (messages.length === 0) log.add("received", text);
  for (const message of messages) deliver(message);
  const isLost = answeredId !== undefined && !responses.some(({ id }) => String(id) === String(answeredId));
  if (isLost) deliver(lostResponse(answeredId, "unreadable", UNREADABLE));
  return isLost || responses.some(({ id }) => id !== null);
}

async function* relayJson(body: Body, recipient: Recipient): AsyncGenerator<string> {
  const [decoder, limit] = [new TextDecoder(), new MessageLimit()];
  const pieces: string[] = [];
  for await (const chunk of inSlices(body)) {
    limit.add(chunk);
    if (limit.fault) cutOff(limit.fault, recipient);
    pieces.push(decoder.decode(chunk, { stream: true }));
  }
  deliverAll(pieces.join(""), true, recipient);
  yield "[]";
}

async function* relayEvents(body: Body, recipient: Recipient): AsyncGenerator<string> {
  const frames: string[] = [];
  const onEvent = ({ id, event = "message", data }: EventSourceMessage): void => {
    const isMessage = event === "message" && data !== "";
    const isResponse = isMessage && deliverAll(data, false, recipient);
    const rest = isResponse ? JSON.stringify(RECEIPT) : isMessage ? "" : data.replaceAll("\n", "\ndata: ");
    if (id || rest) frames.push(`${id ? `id: ${id}\n` : ""}event: ${event}\ndata: ${rest}\n\n`);
  };
  const parser = createParser({ onEvent, onRetry: (ms) => frames.push(`retry: ${ms}\n`) });
  const onRefused = (start: string, end: string, fault: string): void => {
    if (recipient.requestId !== undefined) cutOff(fault, recipient);
    // A stream that all requests share goes on, as a pipe does.
    recipient.log.add("foyer", fault);
    const id = idAtEitherEnd(start, end);
    if (id === undefined) return;
    recipient.deliver(lostResponse(id, "too_large", fault));
    frames.push(`data: ${JSON.stringify(RECEIPT)}\n\n`);
  };
  const splitter = new EventSplitter({ onEvent: parser.feed, onRefused });
  for await (const chunk of inSlices(body)) {
    splitter.add(chunk);
    if (splitter.fault && recipient.requestId !== undefined) cutOff(splitter.fault, recipient);
    yield* frames.splice(0);
    // A flood is taken a chunk at a time.
    await setImmediate();
  }
  parser.feed(splitter.rest());
  yield* frames;
}

/** Delivers a response's messages as the SDK reads it, which is after the SDK has taken the session from its headers. */
export function relayMessages(response: Response, recipient: Recipient): Response {
  const type = response.headers.get("content-type") ?? "";
  const relay = /text\/event-stream/i.test(type) ? relayEvents : /application\/json/i.test(type) && relayJson;
  if (response.status !== 200 || !response.body || !relay) return withMessageLimit(response);
  return new Response(ReadableStream.from(encoded(relay(response.body, recipient))), response);
}

/** For a body that the SDK would read whole, such as an error's or an endless download's. */
function withMessageLimit(response: Response): Response {
  if (!response.body) return response;
  const limit = new MessageLimit();
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      limit.add(chunk);
      if (limit.fault) throw new Error(limit.fault);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}

async function* encoded(texts: AsyncIterable<string>): AsyncGenerator<Uint8Array> {
  for await (const text of texts) yield Buffer.from(text);
}
