import { type ChildProcess, fork } from "node:child_process";
import { EventEmitter, on } from "node:events";
import { workerScript } from "../../base/worker-script.ts";
import { ModelError, type ModelRequest, type StepEvent } from "../model.ts";
import type { FromWorker, LocalModel, ToWorker } from "./protocol.ts";

const WORKER_SCRIPT = workerScript("builtin-worker");
/** Loading a model and reading a long prompt cannot be interrupted, except by ending the process. */
const STOP_GRACE_MS = 2_000;
const KEPT_STDERR = 2_000;

function explainExit({ name }: LocalModel, how: string, stderr: string): string {
  const advice = "Close other programs, lower the provider's contextWindow, or choose a smaller model.";
  if (/bad_alloc|out of memory|failed to allocate/i.test(stderr)) return `${name} ran out of memory. ${advice}`;
  if (how === "SIGKILL") return `${name} was ended by the system, most likely for lack of memory. ${advice}`;
  const lastWords = stderr.trim().split("\n").slice(-3).join(" ");
  return `${name} crashed (${how}). Continue to start it again.${lastWords && ` It said: ${lastWords}`}`;
}

/** One child process with one model in it, taking one step at a time. */
export class WorkerProcess {
  readonly model: LocalModel;
  readonly #child: ChildProcess;
  readonly #replies = new EventEmitter<{ reply: [FromWorker] }>();
  readonly #ended = Promise.withResolvers<void>();
  #isUsable = true;
  #isEnding = false;
  #stepEnded = Promise.withResolvers<void>();

  constructor(model: LocalModel) {
    this.model = model;
    this.#child = fork(WORKER_SCRIPT, [], {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
      execArgv: [],
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    let stderr = "";
    this.#child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(-KEPT_STDERR);
    });
    const onEnd = (how: string): void => {
      this.#receive(
        this.#isEnding
          ? { type: "failed", kind: "interrupted", message: `${model.name} was unloaded before it finished.` }
          : { type: "failed", kind: "provider", message: explainExit(model, how, stderr) },
      );
      this.#ended.resolve();
    };
    this.#child.on("message", (reply: FromWorker) => this.#receive(reply));
    this.#child.on("close", (code, signal) => onEnd(signal ?? `exit code ${code}`));
    this.#child.on("error", ({ message }) => onEnd(message));
  }

  get isUsable(): boolean {
    return this.#isUsable && this.#child.connected;
  }

  #receive(reply: FromWorker): void {
    // An overfull context leaves the engine sound. After any other failure its state is unknown.
    if (reply.type === "failed" && reply.kind !== "context_full") this.#isUsable = false;
    if (reply.type === "failed" || reply.type === "stopped" || reply.type === "finish") this.#stepEnded.resolve();
    this.#replies.emit("reply", reply);
  }

  #send(message: ToWorker): void {
    // A message can fail only because the child has ended, which `close` reports.
    this.#child.send(message, () => {});
  }

  /** Leaves at once on Stop, while the child may still be busy: `settle` must come before the next step. */
  async *step(request: ModelRequest, signal: AbortSignal): AsyncGenerator<StepEvent> {
    const replies = on(this.#replies, "reply", { signal }) as AsyncIterable<[FromWorker]>;
    this.#stepEnded = Promise.withResolvers();
    this.#send({ type: "step", model: this.model, request: JSON.stringify(request) });
    for await (const [reply] of replies) {
      signal.throwIfAborted();
      if (reply.type === "failed") throw new ModelError(reply.kind, reply.message);
      if (reply.type === "stopped") return;
      yield reply;
      if (reply.type === "finish") return;
    }
  }

  /** Resolves once the child is free for another step, or gone. */
  async settle(): Promise<void> {
    this.#send({ type: "stop" });
    const deadline = setTimeout(() => this.end(), STOP_GRACE_MS);
    await Promise.race([this.#stepEnded.promise, this.#ended.promise]);
    clearTimeout(deadline);
    if (!this.isUsable) await this.end();
  }

  /** The child has nothing to save, and only its end returns all of its memory. */
  end(): Promise<void> {
    this.#isUsable = false;
    this.#isEnding = true;
    this.#child.kill("SIGKILL");
    return this.#ended.promise;
  }
}
