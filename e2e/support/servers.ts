import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { electronRuntime } from "../../scripts/electron-runtime.js";
import { fromRoot } from "../../scripts/paths.js";
import type { LogEntry } from "../fixtures/log.ts";
import { QUICK_START } from "./quick-start.ts";

export type { LogEntry };
export type FixtureKind = "modern" | "legacy" | "protocol";
export type SampleName = "tracker" | "orders" | "logs";

export interface StdioEntry {
  command: string;
  args: string[];
  env: Record<string, string>;
}

export interface HttpServer {
  url: string;
  port: number;
  stop(): Promise<void>;
}

interface FixtureOptions {
  args?: string[];
  /** The file that `readLog` reads. */
  log?: string;
}

function fixture(name: string): string {
  return fromRoot("dist/fixtures", `${name}.js`);
}

function officialServer(name: string): string {
  return fromRoot("node_modules/@modelcontextprotocol", name, "dist/index.js");
}

/** A servers.json entry that runs a JavaScript or TypeScript file on Electron's Node. */
export function nodeEntry(script: string, args: string[] = [], env: Record<string, string> = {}): StdioEntry {
  return {
    command: process.versions.electron ? process.execPath : electronRuntime().executable,
    args: ["--disable-warning=ExperimentalWarning", script, ...args],
    env: { ELECTRON_RUN_AS_NODE: "1", NODE_COMPILE_CACHE: QUICK_START.NODE_COMPILE_CACHE, ...env },
  };
}

/** A bundled fixture, on the machine's Node, which starts in a quarter of the time that Electron's takes. */
export function fixtureEntry(name: string, args: string[] = [], env: Record<string, string> = {}): StdioEntry {
  return { command: process.env.npm_node_execpath ?? "node", args: [fixture(name), ...args], env };
}

export function stdioFixture(kind: FixtureKind, { args = [], log }: FixtureOptions = {}): StdioEntry {
  return fixtureEntry(kind, args, log ? { FIXTURE_LOG: log } : {});
}

export function filesystemEntry(folder: string): StdioEntry {
  return nodeEntry(officialServer("server-filesystem"), [folder]);
}

/** The same server, with the calls that reach it written to `log`. */
export function tapped({ command, args, env }: StdioEntry, log: string): StdioEntry {
  return fixtureEntry("tap", [command, ...args], { ...env, FIXTURE_LOG: log });
}

/** A sample server as built into dist/. `data` is where the tracker keeps comments. */
export function tappedSample(name: SampleName, { log, data }: { log: string; data?: string }): StdioEntry {
  return tapped(nodeEntry(fromRoot("dist/samples", `${name}.js`), [], data ? { SAMPLE_DATA: data } : {}), log);
}

async function startHttpServer({ command, args, env }: StdioEntry, path: string): Promise<HttpServer> {
  const preload = `--import=${pathToFileURL(fixture("loopback-only"))}`;
  const child = spawn(command, [preload, ...args], {
    env: { ...process.env, ...QUICK_START, ...env },
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  let stderr = "";
  child.stderr?.on("data", (chunk) => {
    stderr += chunk;
  });
  const closed = once(child, "close");
  const [port] = await Promise.race([
    once(child, "message"),
    closed.then(([code]) => Promise.reject(new Error(`${args.join(" ")} exited with ${code}:\n${stderr}`))),
  ]);
  return {
    url: `http://127.0.0.1:${port}${path}`,
    port,
    async stop() {
      child.kill("SIGKILL");
      await closed;
    },
  };
}

/** Streamable HTTP, or HTTP+SSE when `args` has `--sse`. Pass an earlier `port` to stage a restart. */
export function startHttpFixture(
  kind: FixtureKind,
  { args = [], log, port = 0 }: FixtureOptions & { port?: number } = {},
): Promise<HttpServer> {
  const isSse = args.includes("--sse");
  const entry = stdioFixture(kind, { args: [...(isSse ? [] : ["--http"]), "--port", String(port), ...args], log });
  return startHttpServer(entry, isSse ? "/sse" : "/mcp");
}

export function startEverythingHttp(): Promise<HttpServer> {
  return startHttpServer(nodeEntry(officialServer("server-everything"), ["streamableHttp"], { PORT: "0" }), "/mcp");
}

/** What a fixture has logged so far, which is nothing before it starts. */
export function readLog(file: string): LogEntry[] {
  if (!existsSync(file)) return [];
  // The last piece is empty, or a line that is still being written.
  const lines = readFileSync(file, "utf8").split("\n").slice(0, -1);
  return lines.map((line) => JSON.parse(line));
}

/** Only the calls in a log. */
export function readCalls(file: string): { tool: string; arguments: unknown }[] {
  return readLog(file).flatMap((entry) =>
    entry.event === "call" ? [{ tool: entry.tool, arguments: entry.arguments }] : [],
  );
}
