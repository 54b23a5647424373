import {
  Client,
  type Notification,
  type Transport,
  UnsupportedProtocolVersionError,
} from "@modelcontextprotocol/client";
import manifest from "../../../../package.json" with { type: "json" };
import type { JsonObject } from "../../../../shared/json.ts";
import { type Fetch, networkFaultOf } from "../../base/network.ts";
import type { Entry } from "../../config/server-entry.ts";
import { httpStatusOf } from "../transport/http-errors.ts";
import { httpTransport } from "../transport/http-transport.ts";
import { Wire } from "../transport/lenient-transport.ts";
import type { Reaper } from "../transport/process-tree.ts";
import { ServerEnded, ServerProcess } from "../transport/server-process.ts";
import { causesOf, SignInNeeded, StepError } from "./failure.ts";
import type { Launch } from "./launch.ts";
import type { ServerLog } from "./server-log.ts";

export const MODERN = "2026-07-28";
/** The SDK insists on a time limit. Ours is the signal. */
export const NO_TIMEOUT = 2 ** 31 - 1;
export const PROBE_MS = 3_000;
const REMEMBERED_PROBE_MS = 10_000;

/** `auto` probes for the stateless revision and falls back to `initialize`; `sse` is that over HTTP+SSE. */
export type Dialect = "auto" | "modern" | "legacy" | "sse";

export interface Session {
  client: Client;
  transport: Transport;
  protocol: string;
  dialect: Exclude<Dialect, "auto">;
  /** What to try first next time. */
  bestDialect: Dialect;
}

export interface HandshakeOptions {
  launch: Launch;
  protocol: Entry["protocol"];
  remembered: Dialect | undefined;
  startMs: number;
  fetch: Fetch;
  log: ServerLog;
  reaper: Reaper;
  signal: AbortSignal;
  hasRoots: boolean;
  onRequest(request: JsonObject, cancelled: AbortSignal): Promise<JsonObject>;
  onNotification(notification: Notification): void;
}

function dialectsToTry({ launch, protocol, remembered }: HandshakeOptions): Dialect[] {
  if (launch.type === "sse") return ["sse"];
  if (protocol === MODERN) return ["modern"];
  const oldest: Dialect[] = launch.type === "http" ? ["sse"] : [];
  if (protocol === "legacy") return ["legacy", ...oldest];
  // Old servers also answer the probe by exiting or with HTTP 5xx, so `legacy` gets a try of its own.
  return [...new Set<Dialect>([remembered ?? "auto", "auto", "legacy", ...oldest])];
}

/** No other way of saying hello would help. */
function isFinal(error: unknown): boolean {
  if (error instanceof ServerEnded) return "error" in error.ending;
  const isDiagnosed = causesOf(error).some((cause) => cause instanceof SignInNeeded || cause instanceof StepError);
  return (
    isDiagnosed || Boolean(networkFaultOf(error)?.isBeforeSending) || [401, 403].includes(httpStatusOf(error) ?? 0)
  );
}

function createClient(
  dialect: Dialect,
  probeMs: number,
  { hasRoots, onRequest, onNotification }: HandshakeOptions,
): Client {
  const mode = dialect === "auto" ? "auto" : dialect === "modern" ? { pin: MODERN } : "legacy";
  const probe = { timeoutMs: probeMs };
  const capabilities = {
    elicitation: { form: {}, url: {} },
    sampling: {},
    // Some servers let roots replace the folders in their arguments, so none are declared unless the entry has some.
    ...(hasRoots && { roots: {} }),
    extensions: {
      "io.modelcontextprotocol/tasks": {},
      "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] },
    },
  };
  const identity = { name: "foyer", title: "Foyer", version: manifest.version };
  const client = new Client(identity, { capabilities, versionNegotiation: { mode, probe } });
  client.fallbackRequestHandler = (request, { mcpReq }) => onRequest(request as JsonObject, mcpReq.signal);
  client.fallbackNotificationHandler = async (notification) => onNotification(notification);
  return client;
}

const hasTimedOut = (error: unknown): boolean => /timed out/i.test(String(error));

/** A dialect that is only remembered gets a part of the time to start, since the server may have changed. */
async function greet(
  transport: Transport,
  dialect: Dialect,
  options: HandshakeOptions,
  isRemembered = false,
): Promise<Session> {
  const { log, signal, startMs } = options;
  const patience = isRemembered ? Math.min(REMEMBERED_PROBE_MS, Math.ceil(startMs / 4)) : NO_TIMEOUT;
  const client = createClient(dialect, dialect === "auto" ? PROBE_MS : patience, options);
  const isStdio = transport instanceof ServerProcess;
  const wire = new Wire(transport, log, { isStdio });
  const aborted = Promise.withResolvers<never>();
  const abort = (): void => aborted.reject(signal.reason);
  signal.addEventListener("abort", abort);
  try {
    await Promise.race([client.connect(wire, { timeout: NO_TIMEOUT }), aborted.promise]);
  } catch (error) {
    await wire.close();
    if (isStdio && transport.ending) throw new ServerEnded(transport.ending);
    const canGoOn = isStdio && transport.isOpen && !signal.aborted;
    // It may only be slow to start, so the same process is asked again.
    if (canGoOn && isRemembered && hasTimedOut(error)) return greet(transport, "auto", options);
    // A new server that was slow to start answers the probe late, and then refuses `initialize`.
    const isNew = wire.sawDiscovery || error instanceof UnsupportedProtocolVersionError;
    if (isNew && dialect === "auto" && canGoOn) return greet(transport, "modern", options);
    throw error;
  } finally {
    signal.removeEventListener("abort", abort);
  }
  const spoken = dialect === "sse" ? "sse" : client.getProtocolEra() === "modern" ? "modern" : "legacy";
  const protocol = client.getNegotiatedProtocolVersion() ?? "";
  const bestDialect = wire.sawDiscovery && spoken === "legacy" && isStdio ? "modern" : spoken;
  return { client, transport, protocol, dialect: spoken, bestDialect };
}

/** Finds out which revision and transport a server speaks by trying them, the likeliest first. */
export async function openSession(options: HandshakeOptions): Promise<Session> {
  const { launch, log, signal } = options;
  const queue = dialectsToTry(options);
  let failure: unknown;
  for (const dialect of queue) {
    signal.throwIfAborted();
    if (dialect === "sse" && failure && ![400, 404, 405].includes(httpStatusOf(failure) ?? 0)) continue;
    const transport =
      launch.type === "stdio"
        ? new ServerProcess(launch, log, options.reaper)
        : httpTransport(dialect === "sse" ? "sse" : "http", launch, options.fetch, log);
    try {
      const isRemembered = !failure && dialect === "modern" && options.protocol === "auto";
      return await greet(transport, dialect, options, isRemembered);
    } catch (error) {
      await transport.close();
      if (signal.aborted || isFinal(error)) throw error;
      if (dialect === "auto" && hasTimedOut(error)) queue.push("modern");
      // That the last resorts failed too says less than what came before.
      if (!failure || dialect === "auto" || dialect === "legacy") failure = error;
    }
  }
  throw failure;
}
