import { EventSourceParserStream } from "eventsource-parser/stream";
import type { Fetch } from "../network.ts";
import { ModelError } from "./model.ts";
import type { Endpoint } from "./providers.ts";

/** How an adapter's servers stray from their format. Each function gives the data of the events to pass on. */
export interface Mender {
  event(data: string): { data: string[]; isLast: boolean };
  /** For a server that sends its answer in one piece. Undefined when `body` is no answer. */
  whole?(body: unknown): string[] | undefined;
}

const toFrame = (data: string): string => `data: ${data.replaceAll("\n", "\ndata: ")}\n\n`;

/** Content types are often wrong, so the body's first characters say what it is. */
async function peek(body: ReadableStream<Uint8Array>): Promise<[string, ReadableStream<Uint8Array>]> {
  const [sample, whole] = body.tee();
  const reader = sample.getReader();
  let start = "";
  while (!start) {
    const { done, value } = await reader.read();
    if (done) break;
    start = Buffer.from(value).toString().trimStart();
  }
  reader.cancel().catch(() => {});
  return [start, whole];
}

/** Ends at the last event, because the SDKs wait for the socket to close and some servers never close it. */
function mended(body: ReadableStream<Uint8Array>, mender: Mender): ReadableStream<Uint8Array> {
  const frames = new TransformStream<{ data: string }, string>({
    transform(event, output) {
      const { data, isLast } = mender.event(event.data);
      for (const each of data) output.enqueue(toFrame(each));
      if (isLast) output.terminate();
    },
  });
  return body
    .pipeThrough(new TextDecoderStream() as TransformStream<Uint8Array, string>)
    .pipeThrough(new EventSourceParserStream())
    .pipeThrough(frames)
    .pipeThrough(new TextEncoderStream());
}

export function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** For a format whose last event says so in its "type". */
export function endingAt(lastType: RegExp): () => Mender {
  const isLast = (data: string): boolean => lastType.test(String((parseOrUndefined(data) as { type?: unknown })?.type));
  return () => ({ event: (data) => ({ data: [data], isLast: isLast(data) }) });
}

/** An endpoint's `fetch` for answers. It says what an HTTP 200 holds when that is not the stream that was asked for. */
export function streamingFetch({ name, type, baseUrl, fetch }: Endpoint, createMender?: () => Mender): Fetch {
  const wrongAddress = (what: string): ModelError =>
    new ModelError("setup", `${name} answered at ${baseUrl} with ${what}. Check its address and type in Settings.`);
  return async (url, init) => {
    const response = await fetch(url, init);
    if (!response.ok || !response.body) return response;
    const [start, body] = await peek(response.body);
    const mender = createMender?.();
    const isStream = type === "ollama" ? start.startsWith("{") : /^[:deir]/.test(start);
    if (isStream || !start) return new Response(mender ? mended(body, mender) : body, response);
    if (start.startsWith("<")) throw wrongAddress("a web page, not a model's answer");
    if (!/^[[{]/.test(start)) throw wrongAddress(`"${start.slice(0, 80).trim().toWellFormed()}", not a model's answer`);

    const responseBody = await new Response(body).text();
    const [parsed] = [parseOrUndefined(responseBody)].flat() as ({ error?: { code?: unknown } } | undefined)[];
    if (parsed?.error) throw Object.assign(new Error("error"), { responseBody, code: parsed.error.code });
    const events = mender?.whole?.(parsed);
    if (!events) throw wrongAddress("JSON that is not a streamed answer");
    return new Response(events.map(toFrame).join(""), response);
  };
}
