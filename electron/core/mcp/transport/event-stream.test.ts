import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { addressOf, remoteServer } from "../../../../e2e/fixtures/remote.ts";
import { callByHand, openHost, scratchHome } from "../../../../e2e/support/host.ts";
import { relayMessages } from "./http-transport.ts";

const STREAM = { "content-type": "text/event-stream" };
const TOO_MANY = "1 million objects and lists";

/** A response with 1.1 million lists, as the lines of one event. */
function manyLists(id, between = "\n") {
  const lists = Array(1_100).fill("[],".repeat(1_000));
  const lines = [`{"jsonrpc":"2.0","id":${id},"result":{"structuredContent":{"a":[`, ...lists, "[]]}}}"];
  return lines.map((line) => `data: ${line}`).join(between);
}

/** What Foyer takes from a stream that answers the request 1. */
async function messagesOf(chunks) {
  const messages = [];
  const response = new Response(ReadableStream.from(chunks.map((it) => Buffer.from(it))), { headers: STREAM });
  const recipient = { requestId: 1, deliver: (message) => messages.push(message), log: { add() {} } };
  await text(relayMessages(response, recipient).body).catch(() => {});
  return messages;
}

function hostOf(entry) {
  const home = scratchHome();
  home.setServers({ box: entry });
  return openHost(home);
}

test("a result of too many lists fails its call, also as an event of many lines", async () => {
  const { url } = await remoteServer("2026-07-28", {
    "tools/call": ({ id }, response) => void response.writeHead(200, STREAM).end(`${manyLists(id)}\n\n`),
  });
  const { status, problem } = await callByHand(hostOf({ url }), "box", "write");
  expect([status, problem?.message]).toEqual(["failed", expect.stringContaining(TOO_MANY)]);
});

test.each([
  ["CRLF", () => manyLists(1, "\r\n"), TOO_MANY],
  ["comments between its lines", () => manyLists(1, '\n: "\n'), TOO_MANY],
  ["odd quotes in other fields", () => manyLists(1, '\nid: "\n'), TOO_MANY],
  ["an odd quote in a banner", () => manyLists(1, "\n").replaceAll("\ndata: ", "").replace("{", '5" {'), TOO_MANY],
  [
    "too many bytes",
    () => `data: {"jsonrpc":"2.0","id":1,"result":{}\n${`data: ${" ".repeat(2 ** 20)}\n`.repeat(64)}data: }`,
    "64 MiB",
  ],
])("an event is held to the limits with %s", async (_, event, limit) => {
  const messages = await messagesOf([`${event()}\n\n`]);
  expect(messages.map(({ error }) => error?.message)).toEqual([expect.stringContaining(limit)]);
});

test("events that only together pass a limit all arrive, also with CR alone between them", async () => {
  const event = `data: {"jsonrpc":"2.0","method":"note","params":{"a":[${"[],".repeat(400_000)}0]}}\r\r`;
  expect((await messagesOf([event.repeat(3)])).map(({ method }) => method)).toEqual(["note", "note", "note"]);
});

test("messages arrive whole, whatever ends the lines and however the stream is cut", async () => {
  const texts = fc.array(fc.string({ unit: "binary" }), { minLength: 1 });
  const forms = [fc.constantFrom("\n", "\r", "\r\n"), fc.constantFrom("", "\ufeff"), fc.integer({ min: 1, max: 40 })];
  await fc.assert(
    fc.asyncProperty(texts, ...forms, async (notes, end, mark, size) => {
      const sent = notes.map((note) => ({ jsonrpc: "2.0", method: "note", params: { note } }));
      const lines = (message) => JSON.stringify(message, null, 1).split("\n");
      const events = sent.flatMap((message) => [...lines(message).flatMap((it) => [`data:${it}`, ": ping"]), ""]);
      const bytes = Buffer.from(mark + events.join(end) + end);
      const chunks = [];
      for (let start = 0; start < bytes.length; start += size) chunks.push(bytes.subarray(start, start + size));
      expect(await messagesOf(chunks)).toEqual(sent);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("on HTTP+SSE a result past a limit fails that call alone", async () => {
  const streams = [];
  const results = {
    initialize: { protocolVersion: "2024-11-05", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
    "tools/list": { tools: [{ name: "read", inputSchema: {} }] },
  };
  const server = createServer(async (request, response) => {
    if (request.method === "GET") {
      streams.push(response.writeHead(200, STREAM));
      return response.write("event: endpoint\ndata: /messages\n\n");
    }
    const { id, method, params } = JSON.parse(await text(request));
    response.writeHead(202).end();
    const result = results[method] ?? { content: [{ type: "text", text: "Small." }] };
    const data = params?.arguments?.many ? manyLists(id) : `data: ${JSON.stringify({ jsonrpc: "2.0", id, result })}`;
    if (id !== undefined) streams[0].write(`event: message\n${data}\n\n`);
  });
  const host = hostOf({ type: "sse", url: await addressOf(server) });
  expect((await callByHand(host, "box", "read", { many: true })).problem?.message).toContain(TOO_MANY);
  expect([(await callByHand(host, "box", "read")).text, streams.length]).toEqual(["Small.", 1]);
});
