import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import {
  filesystemEntry,
  readCalls,
  readLog,
  startEverythingHttp,
  startHttpFixture,
  stdioFixture,
  tapped,
} from "./servers.ts";

const MODERN = "2026-07-28";
const LEGACY = "2025-11-25";

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "foyer-fixture-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function connect(transport, revision) {
  const mode = revision === MODERN ? { pin: MODERN } : "legacy";
  const client = new Client({ name: "test", version: "1.0.0" }, { versionNegotiation: { mode } });
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

async function transportTo(kind, over, { args = [], log } = {}) {
  if (over === "stdio") return new StdioClientTransport(stdioFixture(kind, { args, log }));
  const { url, stop } = await startHttpFixture(kind, { args: over === "sse" ? ["--sse"] : args, log });
  onTestFinished(stop);
  return new (over === "sse" ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url));
}

test.each([
  ["modern", "stdio", MODERN],
  ["modern", "http", MODERN],
  ["legacy", "stdio", LEGACY],
  ["legacy", "http", LEGACY],
  ["legacy", "sse", LEGACY],
])("the %s fixture serves the whole toolbox over %s", async (kind, over, revision) => {
  const log = join(scratchFolder(), "log");
  const client = await connect(await transportTo(kind, over, { log }), revision);
  const call = (name, args = {}, options = {}) => client.callTool({ name, arguments: args }, options);
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);

  expect((await call("echo", { text: "hi" })).content).toEqual([{ type: "text", text: "hi" }]);
  expect(readCalls(log)).toEqual([{ tool: "echo", arguments: { text: "hi" } }]);
  expect((await call("fail")).isError).toBe(true);
  await expect(call("protocol_error")).rejects.toMatchObject({ code: -32603 });
  expect((await call("structured", { valid: false })).structuredContent.temperature).toBe("warm");
  expect((await call("big", { bytes: 100_000 })).content[0].text).toHaveLength(100_000);
  const kinds = (await call("media")).content.map((block) => block.type);
  expect(kinds).toEqual(["text", "image", "audio", "resource_link", "resource"]);

  expect((await client.request({ method: "tools/list", params: {} })).tools).toHaveLength(3);
  expect((await client.listTools()).tools).toHaveLength(13);
  expect((await client.listResources()).resources).toHaveLength(5);
  expect((await client.readResource({ uri: "fixture://archive" })).contents[0].blob).toBe("AAEC/f7/");

  const stop = new AbortController();
  const progress = [];
  const onprogress = (update) => {
    progress.push(update.message);
    stop.abort();
  };
  await expect(call("slow", { steps: 2, ms: 600_000 }, { signal: stop.signal, onprogress })).rejects.toThrow();
  expect(progress).toEqual(["Step 1 of 2"]);
  await expect.poll(() => readLog(log)).toContainEqual({ event: "cancelled", tool: "slow" });

  const changed = new Promise((resolve) => client.setNotificationHandler("notifications/tools/list_changed", resolve));
  if (revision === MODERN) await client.listen({ toolsListChanged: true });
  await call("add_tool");
  await changed;
  expect((await client.listTools()).tools.at(-1).name).toBe("added");
});

test.each(["stdio", "http"])("the modern fixture takes the handshake over %s only with --dual", async (over) => {
  await expect(connect(await transportTo("modern", over), LEGACY)).rejects.toThrow(/protocol version/i);
  const client = await connect(await transportTo("modern", over, { args: ["--dual"] }), LEGACY);
  expect(client.getNegotiatedProtocolVersion()).toBe(LEGACY);
});

test("the legacy fixture forgets its sessions when restarted on the same port", async () => {
  const first = await startHttpFixture("legacy");
  onTestFinished(first.stop);
  const client = await connect(new StreamableHTTPClientTransport(new URL(first.url)), LEGACY);
  await first.stop();
  onTestFinished((await startHttpFixture("legacy", { port: first.port })).stop);
  await expect(client.listTools()).rejects.toThrow("Session not found");
});

test("a fixture that cannot start says why", async () => {
  await expect(startHttpFixture("modern", { args: ["--delay", "soon"] })).rejects.toThrow("--delay takes a whole");
});

test("the tap logs the calls that reach the official filesystem server", async () => {
  const folder = scratchFolder();
  const [log, path] = [join(folder, "log"), join(folder, "note.txt")];
  writeFileSync(path, "hello");
  const transport = new StdioClientTransport({ ...tapped(filesystemEntry(folder), log), stderr: "ignore" });
  const client = await connect(transport, LEGACY);
  expect((await client.callTool({ name: "read_text_file", arguments: { path } })).content[0].text).toBe("hello");
  expect(readCalls(log)).toEqual([{ tool: "read_text_file", arguments: { path } }]);
});

test("server-everything answers over HTTP", async () => {
  const { url, stop } = await startEverythingHttp();
  onTestFinished(stop);
  const client = await connect(new StreamableHTTPClientTransport(new URL(url)), LEGACY);
  expect((await client.callTool({ name: "echo", arguments: { message: "hi" } })).content[0].text).toContain("hi");
});
