/** docs/limits.md states them. */
export const SCRIPT_LIMITS = {
  seconds: 30,
  memoryMb: 512,
  /** Of `call`, `read` and `sql` together. */
  requests: 5_000,
  /** The characters of one call's arguments or of one query, and of all of them. */
  requestLength: 4_000_000,
  allRequestsLength: 100_000_000,
  /** The characters that it logs and returns. */
  outputLength: 10_000_000,
};

/** The same setup and the same answers, in the same order, give the same requests. */
export interface ScriptSetup {
  code: string;
  seed: number;
  startedAt: number;
  /** The file that holds the stored results. */
  database: string;
  limits: typeof SCRIPT_LIMITS;
}

/** What a script asks of Foyer. `input` is JSON text. */
export type ScriptRequest =
  | { kind: "call"; name: string; input: string }
  | { kind: "read"; id: string }
  | { kind: "sql"; sql: string; tables: Record<string, string> };

/** `whole` is a stored `Content` and `rows` a list, both as JSON text. Without `whole`, the worker reads it by its id. */
export type ScriptOutcome =
  { id: string; whole?: string } | { rows: string } | { error: string; status?: string; id?: string };

export interface ScriptAnswer {
  /** Requests are numbered from 0, in the order in which the script made them. */
  position: number;
  /** What the script's clock shows from now on. */
  at: number;
  outcome: ScriptOutcome;
}

export interface ScriptEnding {
  logs: string;
  /** A string as it is, and anything else as JSON. */
  returned?: { text: string; isJson: boolean };
  error?: string;
}

/** What a script did until it could do no more: it either waits for answers, or has ended. */
export interface ScriptProgress {
  requests: ScriptRequest[];
  ending?: ScriptEnding;
}

/** The worker's reply to an answer, or to the null that starts the script. */
export interface WorkerReply {
  progress: ScriptProgress;
  msLeft: number;
}

export function tooSlow(seconds: number): string {
  return `The script computed for more than the limit of ${seconds} seconds. Use sql() for bulk work. Its clock moves only when an await ends, so it cannot wait for a time.`;
}
