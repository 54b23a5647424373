// One script in QuickJS. It answers each message with what the script did until it had to wait again.

import { randomUUID } from "node:crypto";
import { parentPort, workerData } from "node:worker_threads";
import variant from "@jitl/quickjs-singlefile-mjs-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSHandle } from "quickjs-emscripten-core";
import { messageOf } from "../../../../shared/errors.ts";
import { formatCount } from "../../../../shared/format.ts";
import { parseJson } from "../../../../shared/json.ts";
import { abridged } from "../../context/abridge.ts";
import { readContent } from "../../store/read-content.ts";
import type {
  ScriptAnswer,
  ScriptEnding,
  ScriptProgress,
  ScriptRequest,
  ScriptSetup,
  WorkerReply,
} from "./protocol.ts";
import { tooSlow } from "./protocol.ts";
import { type Inside, installGlobals } from "./script-globals.ts";
import { markLongNumbers, scriptValue } from "./script-values.ts";
import { trackAsync } from "./track-async.ts";

// TypeScript declares it only for browsers.
declare const WebAssembly: {
  Memory: new (pages: { initial: number; maximum: number }) => { grow(pages: number): number };
};

const PAGES_IN_A_MB = 16;
const STACK_BYTES = 512 * 1_024;
const MAX_NAME_LENGTH = 1_000;
const MAX_LINE_BYTES = 160;

const { code, seed, startedAt, database, limits } = workerData as ScriptSetup;
const OUT_OF_MEMORY = `The script needed more than the limit of ${limits.memoryMb} MB of memory. Use sql() for bulk work.`;
const TOO_MUCH_OUTPUT = `The script logged and returned more than the limit of ${formatCount(limits.outputLength)} characters.`;

let requests: ScriptRequest[] = [];
const used = { requests: 0, answers: 0, requestsLength: 0, outputLength: 0 };
const logs: string[] = [];
let msLeft = limits.seconds * 1_000;
let deadline = 0;
/** The limit that the script has passed. No `catch` of the script's undoes that. */
let passedLimit: string | undefined;
let thrown: { message: string; stack: string } | undefined;

// QuickJS's own memory limit misses large strings.
const memory = new WebAssembly.Memory({ initial: 16 * PAGES_IN_A_MB, maximum: limits.memoryMb * PAGES_IN_A_MB });
const grow = memory.grow.bind(memory);
let isFull = false;
// The allocator asks for more than it needs, and then for less, so only its last attempt counts.
memory.grow = (pages) => {
  isFull = true;
  const before = grow(pages);
  isFull = false;
  return before;
};

// QuickJS takes its clock from this thread's, and seeds Math.random from that clock when a context is made.
let now = seed;
Date.now = () => now;
const runtime = (await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory: memory }))).newRuntime();
runtime.setMaxStackSize(STACK_BYTES);
// Handles that are made once are not freed: the whole memory goes with the thread.
const vm = runtime.newContext();
now = startedAt;

function pass(limit: string): never {
  passedLimit ??= limit;
  throw new Error(limit);
}

/** A script can change the prototypes that the globals rely on, so nothing that they send is taken on trust. */
function readRequest(json: string): ScriptRequest {
  const { kind, name, input, id, sql, tables } = JSON.parse(json);
  const short = (text: unknown): string => String(text).slice(0, MAX_NAME_LENGTH);
  if (kind === "call") return { kind, name: short(name), input: String(input) };
  if (kind === "read") return { kind, id: short(id) };
  const ids = Object.entries(tables).map(([table, id]) => [table, short(id)]);
  return { kind: "sql", sql: String(sql), tables: Object.fromEntries(ids) };
}

function addRequest(json: string): number {
  const request = readRequest(json);
  const { length } = request.kind === "call" ? request.input : json;
  used.requestsLength += length;
  if (used.requests === limits.requests)
    pass(`The script used call, read and sql more than the limit of ${formatCount(limits.requests)} times.`);
  if (length > limits.requestLength)
    throw new Error(`The arguments are longer than the limit of ${formatCount(limits.requestLength)} characters.`);
  if (used.requestsLength > limits.allRequestsLength)
    pass(
      `The script's arguments add up to more than the limit of ${formatCount(limits.allRequestsLength)} characters.`,
    );
  requests.push(request);
  return used.requests++;
}

function countOutput(text: string): string {
  used.outputLength += text.length + 1;
  return used.outputLength > limits.outputLength ? pass(TOO_MUCH_OUTPUT) : text;
}

function install(): QuickJSHandle {
  const mark = randomUUID();
  const outside = vm.newObject();
  const functions: Record<string, (text: string) => string | number | undefined> = {
    markLongNumbers: (json) => markLongNumbers(json, mark),
    request: addRequest,
    log: (json) => void logs.push(countOutput(String(JSON.parse(json)))),
    fail(json) {
      const { message, stack } = JSON.parse(json);
      thrown ??= { message: String(message), stack: String(stack) };
      return undefined;
    },
  };
  for (const [name, run] of Object.entries(functions))
    vm.setProp(
      outside,
      name,
      vm.newFunction(name, (text) => handleOf(run(vm.getString(text)))),
    );
  vm.setProp(outside, "mark", vm.newString(mark));
  return vm.callFunction(vm.evalCode(`(${installGlobals})`, "foyer").unwrap(), vm.undefined, outside).unwrap();
}

function handleOf(value: string | number | undefined): QuickJSHandle {
  if (typeof value !== "string") return value === undefined ? vm.undefined : vm.newNumber(value);
  const handle = vm.newString(value);
  return isFull ? pass(OUT_OF_MEMORY) : handle;
}

const inside = install();
runtime.setInterruptHandler(() => {
  if (isFull) passedLimit ??= OUT_OF_MEMORY;
  if (performance.now() > deadline) passedLimit ??= tooSlow(limits.seconds);
  return passedLimit !== undefined;
});

/** Throws what QuickJS threw, having noted it. */
function unwrap<T>(result: { error: QuickJSHandle } | { value: T; error?: undefined }): T {
  if (!result.error) return result.value;
  const { name, message, stack } = vm.dump(result.error) ?? {};
  thrown ??= { message: `${name}: ${message}`, stack: String(stack) };
  throw new Error(thrown.message);
}

function enter(method: keyof Inside, ...values: QuickJSHandle[]): QuickJSHandle {
  const result = unwrap(vm.callMethod(inside, method, values));
  for (const value of values) value.dispose();
  return result;
}

function give({ position, at, outcome }: ScriptAnswer): void {
  now = Math.max(now, at);
  used.answers++;
  const answer = (fields: object, data?: string): unknown =>
    enter("answer", handleOf(position), handleOf(JSON.stringify(fields)), handleOf(data));
  if ("error" in outcome) answer(outcome);
  else if ("rows" in outcome) answer({}, outcome.rows);
  else {
    const { id, whole } = outcome;
    const { text, json } = scriptValue(whole === undefined ? readContent(database, id) : parseJson(whole));
    answer({ id, text }, JSON.stringify(json));
  }
}

function start(): void {
  const source = `(async () => {${code}\n})`;
  // For a syntax error in QuickJS's words, with its line.
  unwrap(vm.evalCode(source, "script", { compileOnly: true }));
  enter("start", unwrap(vm.evalCode(trackAsync(source), "script")));
}

/** As a program does, a script ends only when nothing that it began is left, whether or not it awaited that. */
function run(answer: ScriptAnswer | null): Pick<ScriptEnding, "returned"> | undefined {
  if (answer) give(answer);
  else start();
  // One at a time, so that nothing goes on once the script has failed.
  while (!thrown && !passedLimit && runtime.hasPendingJob()) unwrap(runtime.executePendingJobs(1));
  if (thrown || passedLimit || used.answers < used.requests) return undefined;
  // Only now, since a script may await a promise long after it was rejected.
  enter("failUnhandled");
  if (thrown) return undefined;
  const ending = JSON.parse(vm.getString(enter("returned")));
  if (!ending) throw new Error("The script awaits a promise that nothing will ever settle.");
  const { returned } = ending;
  return { returned: returned && { text: countOutput(String(returned.text)), isJson: returned.isJson === true } };
}

function describeFailure(): string | undefined {
  const message = passedLimit ?? (isFull ? OUT_OF_MEMORY : thrown?.message);
  if (message === undefined) return undefined;
  if (!passedLimit && message.length > limits.outputLength) return TOO_MUCH_OUTPUT;
  const lines = code.split("\n");
  // The brace that closes the function is on a line of its own, after the last.
  const line = Math.min(lines.length, Number(/\bscript:(\d+)/.exec(thrown?.stack ?? "")?.[1]));
  // QuickJS does not keep its place up to date in a loop, so the line of an interruption would mislead.
  const place =
    line && !passedLimit ? `\nAt line ${line}: ${abridged(lines[line - 1]?.trim() ?? "", MAX_LINE_BYTES)}` : "";
  return message.replace(/^Error: /, "") + place;
}

parentPort?.on("message", (answer: ScriptAnswer | null) => {
  deadline = performance.now() + msLeft;
  requests = [];
  let ending: Partial<ScriptEnding> | undefined;
  try {
    ending = run(answer);
  } catch (error) {
    thrown ??= { message: messageOf(error), stack: "" };
  }
  const error = describeFailure();
  if (error !== undefined) ending = { error };
  const progress: ScriptProgress = ending
    ? { requests: [], ending: { ...ending, logs: logs.join("\n") } }
    : { requests };
  msLeft = deadline - performance.now();
  parentPort?.postMessage({ progress, msLeft } satisfies WorkerReply);
});
parentPort?.postMessage("ready");
