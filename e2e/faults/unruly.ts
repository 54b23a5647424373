// A server that is as slow, loud or large as it is asked to be.
// Usage: unruly.ts JSON, with the fields of `Habits`. Any tool does what the fields of `Wish` ask.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { log } from "../fixtures/log.ts";

export interface Habits {
  /** How many it has besides `read`, `write` and `destroy`. */
  tools?: number;
  /** Only SIGKILL ends it. */
  stubborn?: boolean;
  /** It lists its one resource only once this file exists. */
  listsAfter?: string;
  /** It answers no call while this file exists. */
  holdsWhile?: string;
  /** It serves Streamable HTTP, and prints its address. What would go to stdout goes to a request's event stream. */
  overHttp?: boolean;
}

export interface Wish {
  ms?: number;
  exit?: boolean;
  flood?: keyof typeof FLOODS;
  times?: number;
  /** Rewords every tool, and says so. */
  reword?: boolean;
  result?: keyof typeof RESULTS;
  bytes?: number;
}

const habits: Habits = JSON.parse(process.argv[2] ?? "{}");
const WORDS = "issue order invoice branch commit ticket table index alert metric user team page file build".split(" ");
let edition = 1;

const framed = (json: string): string => (habits.overHttp ? `data: ${json}\n\n` : `${json}\n`);
const line = (message: object): string => framed(JSON.stringify({ jsonrpc: "2.0", ...message }));
const notice = (method: string, params?: object): string => line({ method: `notifications/${method}`, params });
const repeated = (piece: string, bytes: number): string => piece.repeat(Math.floor(bytes / piece.length));
const asText = (words: string): string => JSON.stringify({ content: [{ type: "text", text: words }] });
const rows = (bytes: number): string => `[${repeated('{"id":1234,"name":"An order","tags":["a","b"]},', bytes)}{}]`;

const FLOODS = {
  stdout: () => framed("noise"),
  stderr: () => "noise\n",
  progress: (progressToken: unknown) => notice("progress", { progressToken, progress: 1, message: "Working" }),
  log: () => notice("message", { level: "info", data: "noise" }),
  tools: () => notice("tools/list_changed"),
  resources: () => notice("resources/list_changed"),
  updates: () => notice("resources/updated", { uri: "unruly://note" }),
};

const RESULTS = {
  text: (bytes: number) => asText(repeated("The quick brown fox jumps over the lazy dog, again and again. ", bytes)),
  rows: (bytes: number) => `{"structuredContent":{"rows":${rows(bytes)}}}`,
  nested: (bytes: number) => `{"structuredContent":${repeated("[", bytes / 2)}${repeated("]", bytes / 2)}}`,
  crumbs: (bytes: number) => `{"structuredContent":[${repeated("{},", bytes)}{}]}`,
};

function tool(index: number): object {
  const [one, other] = [WORDS[index % WORDS.length], WORDS[(index * 7 + 3) % WORDS.length]];
  const properties = { id: { type: "string", description: `The id of the ${one}` }, limit: { type: "integer" } };
  return {
    name: `find_${one}_${index}`,
    description: `Finds each ${one} that belongs to a ${other}. It returns the newest first, in edition ${edition}.`,
    inputSchema: { type: "object", properties, required: ["id"] },
  };
}

async function call(wish: Wish, token: unknown, output: NodeJS.WritableStream): Promise<string> {
  if (wish.exit) process.exit(7);
  if (wish.flood) {
    const stream = wish.flood === "stderr" ? process.stderr : output;
    if (!stream.write(FLOODS[wish.flood](token).repeat(wish.times ?? 1))) await once(stream, "drain");
  }
  if (wish.reword && edition++) output.write(FLOODS.tools());
  await sleep(wish.ms ?? 0);
  while (habits.holdsWhile && existsSync(habits.holdsWhile)) await sleep(20);
  return RESULTS[wish.result ?? "text"](wish.bytes ?? 200);
}

async function answer(method: string): Promise<object | undefined> {
  if (method === "initialize") {
    const capabilities = { tools: { listChanged: true }, resources: {}, logging: {} };
    return { protocolVersion: "2025-11-25", capabilities, serverInfo: { name: "unruly", version: "1" } };
  }
  if (method === "tools/list") {
    const own = ["read", "write", "destroy"].map((name) => ({ name, inputSchema: { type: "object" } }));
    return { tools: [...own, ...Array.from({ length: habits.tools ?? 0 }, (_, index) => tool(index))] };
  }
  if (method !== "resources/list") return {};
  while (habits.listsAfter && !existsSync(habits.listsAfter)) await sleep(20);
  return { resources: [{ uri: "unruly://note", name: "Late note" }] };
}

async function respond(message: string, output: NodeJS.WritableStream): Promise<void> {
  const { id, method, params } = JSON.parse(message);
  if (id === undefined) return;
  if (method === "tools/call") log({ event: "call", tool: params.name, arguments: params.arguments });
  const json = await (method === "tools/call"
    ? call(params.arguments, params._meta?.progressToken, output)
    : answer(method).then(JSON.stringify));
  output.write(framed(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${json}}`));
}

async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const message = await text(request);
  if (request.method !== "POST") response.writeHead(405);
  else if (JSON.parse(message).id === undefined) response.writeHead(202);
  else await respond(message, response.writeHead(200, { "content-type": "text/event-stream" }));
  response.end();
}

if (habits.overHttp) {
  const server = createServer(serve).listen(0, "127.0.0.1", () =>
    console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`),
  );
}
log({ event: "start", pid: process.pid });
if (habits.stubborn) {
  process.on("SIGTERM", () => {});
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  setInterval(() => {}, 1_000);
}
for await (const message of createInterface({ input: process.stdin })) void respond(message, process.stdout);
if (!habits.stubborn) process.exit();
