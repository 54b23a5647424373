import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { messageOf } from "../../shared/errors.ts";
import { type ChatRequest, faultIn } from "./chat-request.ts";

export { type ChatRequest, resultIdsIn, resultsIn, textOf } from "./chat-request.ts";

export interface Step {
  text?: string;
  reasoning?: string;
  /** A string is sent as it is, so it may be broken JSON. */
  calls?: { name: string; arguments: object | string }[];
  finishReason?: string;
  /** Awaited after the text, before the calls and the finish. */
  hold?: Promise<unknown>;
  /** Drops the socket where the finish would have come. */
  cut?: true;
  /** Answers with this HTTP status and `body` instead of a stream. */
  status?: number;
  headers?: Record<string, string>;
  body?: object | string;
}

export type Script = Step[] | ((request: ChatRequest, index: number) => Step | undefined | Promise<Step | undefined>);

export type ScriptedModel = Awaited<ReturnType<typeof startScriptedModel>>;

const MODEL = "test";
const CHUNKS_PER_TEXT = 4;

function inPieces(text = ""): string[] {
  const characters = [...text];
  const size = Math.ceil(characters.length / CHUNKS_PER_TEXT);
  return Array.from({ length: CHUNKS_PER_TEXT }, (_, index) =>
    characters.slice(index * size, (index + 1) * size).join(""),
  ).filter(Boolean);
}

function estimateTokens(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / 4);
}

function sendBody(response: ServerResponse, status: number, body: object | string, headers?: Step["headers"]): void {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

function errorBody(message: string): object {
  return { error: { message, type: "invalid_request_error" } };
}

async function stream(response: ServerResponse, request: ChatRequest, step: Step): Promise<void> {
  const envelope = { id: `chatcmpl-${randomUUID()}`, object: "chat.completion.chunk", model: request.model };
  // Each write is flushed before the next, so a cut never takes earlier chunks with it.
  const send = (chunk: object) =>
    new Promise((flushed) => response.write(`data: ${JSON.stringify({ ...envelope, ...chunk })}\n\n`, flushed));
  const sendDelta = (delta: object, finish: string | null = null) =>
    send({ choices: [{ index: 0, delta, finish_reason: finish }] });

  response.writeHead(200, { "content-type": "text/event-stream", ...step.headers });
  await sendDelta({ role: "assistant" });
  for (const piece of inPieces(step.reasoning)) await sendDelta({ reasoning_content: piece });
  for (const piece of inPieces(step.text)) await sendDelta({ content: piece });
  await step.hold;
  for (const [index, { name, arguments: input }] of (step.calls ?? []).entries()) {
    const id = `call_${randomUUID().replaceAll("-", "")}`;
    await sendDelta({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] });
    for (const piece of inPieces(typeof input === "string" ? input : JSON.stringify(input))) {
      await sendDelta({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
  }
  if (step.cut) return;

  await sendDelta({}, step.finishReason ?? (step.calls?.length ? "tool_calls" : "stop"));
  const input = estimateTokens([request.messages, request.tools]);
  const output = estimateTokens([step.reasoning, step.text, step.calls]);
  await send({ choices: [], usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output } });
  response.end("data: [DONE]\n\n");
}

/** A Chat Completions endpoint on loopback that plays a script, and refuses what a real provider refuses. */
export async function startScriptedModel(script: Script = []) {
  const queued = Array.isArray(script) ? [...script] : [];
  const requests: ChatRequest[] = [];
  const headers: IncomingHttpHeaders[] = [];
  const times: { arrived: number; answered?: number }[] = [];
  const refusals: string[] = [];
  const droppedByUs = new WeakSet<object>();
  let aborted = 0;
  let isClosing = false;

  function refuse(response: ServerResponse, reason: string): void {
    refusals.push(reason);
    sendBody(response, 400, errorBody(reason));
  }

  async function complete(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    response.on("close", () => {
      if (!response.writableEnded && !droppedByUs.has(response) && !isClosing) aborted++;
    });
    const arrived = performance.now();
    const request = (await json(incoming)) as ChatRequest;
    const index = requests.push(request) - 1;
    headers.push(incoming.headers);
    times[index] = { arrived };
    const fault = request.stream ? faultIn(request) : "The scripted model only streams: send `stream: true`.";
    if (fault) return refuse(response, fault);

    const step = queued.shift() ?? (Array.isArray(script) ? undefined : await script(request, index));
    if (!step) return refuse(response, `The scripted model has no step left for request ${index + 1}.`);
    if (step.status) {
      return sendBody(response, step.status, step.body ?? errorBody(`Scripted HTTP ${step.status}`), step.headers);
    }
    await stream(response, request, step);
    times[index] = { arrived, answered: performance.now() };
    if (step.cut) {
      droppedByUs.add(response);
      response.destroy();
    }
  }

  const server = createServer((incoming, response) => {
    const route = `${incoming.method} ${incoming.url}`;
    if (route === "GET /v1/models") {
      return sendBody(response, 200, { object: "list", data: [{ id: MODEL, object: "model", owned_by: "scripted" }] });
    }
    if (route !== "POST /v1/chat/completions") return sendBody(response, 404, errorBody(`There is no ${route}.`));
    complete(incoming, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else refuse(response, `The scripted model failed: ${messageOf(error)}`);
    });
  });
  // An idle socket closing just as the client reuses it would look like a network fault.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  return {
    url,
    /** Every completion request, refused ones included. `headers` and `times` run parallel to it. */
    requests,
    headers,
    times,
    /** The reason for each 400 that the script did not ask for. */
    refusals,
    /** How many requests the client hung up on. */
    get aborted(): number {
      return aborted;
    },
    settings: {
      model: `scripted/${MODEL}`,
      providers: { scripted: { type: "openai-compatible", baseUrl: url, contextWindow: 32_768 } },
    },
    /** Queues steps. They are played before a script function is asked. */
    push(...steps: Step[]): void {
      queued.push(...steps);
    },
    async close(): Promise<void> {
      isClosing = true;
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
