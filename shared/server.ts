import type { JsonObject } from "./json.ts";

export interface Tool {
  name: string;
  title?: string;
  description: string;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
  /** The server's own claims, such as `readOnlyHint`. They grant nothing. */
  annotations?: JsonObject;
}

export interface Resource {
  server: string;
  uri: string;
  name: string;
  description?: string;
  mimeType?: string;
  size?: number;
}

export type FailureStep = "file" | "variable" | "command" | "network" | "tls" | "sign-in" | "handshake" | "listing";

export interface ServerFailure {
  step: FailureStep;
  reason: string;
  fix: string;
  /** The command line as it was run, with secrets masked. */
  command?: string;
  exitCode?: number;
  /** The last lines that the server printed. */
  stderr: string[];
}

export type ServerState =
  | { status: "disabled" }
  | { status: "connecting"; since: number; stderr: string[] }
  | { status: "ready"; protocol: string }
  | { status: "needs_login"; failure: ServerFailure }
  /** `retryAt` is null when Foyer will not try again by itself. */
  | { status: "failed"; failure: ServerFailure; retryAt: number | null };

export interface Server {
  name: string;
  /** The command line or URL as written, with variables unexpanded so that no secret shows. */
  target: string;
  transport: "stdio" | "http" | "sse";
  state: ServerState;
  toolCount: number;
  /** Changes whenever the tools do. */
  toolsVersion: string;
  /** Things that Foyer repaired or set aside, such as a malformed tool. */
  warnings: string[];
}

/** A configuration file that cannot be used. What it last said stays in force. */
export interface FileProblem {
  path: string;
  line?: number;
  column?: number;
  message: string;
}

export interface ServersOverview {
  path: string;
  problem: FileProblem | null;
  servers: Server[];
}

/** A line of a server's log or one JSON-RPC message, with secrets masked and long text cut. */
export interface LogEntry {
  /** Rises by one with each entry. */
  id: number;
  time: number;
  /** `stdout` is output that was no JSON-RPC message; `foyer` is a note of the host's own. */
  kind: "stderr" | "stdout" | "sent" | "received" | "foyer";
  text: string;
  /** For a response, that of its request. */
  method?: string;
  /** For a response, the time since its request. */
  ms?: number;
  callId?: string;
}
