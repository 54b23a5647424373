import { addAbortListener } from "node:events";
import { isDeepStrictEqual } from "node:util";
import { ModelError, type ModelRequest, type StepEvent } from "../model.ts";
import type { LocalModel } from "./protocol.ts";
import { WorkerProcess } from "./worker-process.ts";

async function waitUnlessAborted(awaited: Promise<void>, signal: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const listener = addAbortListener(signal, () => resolve());
  await Promise.race([awaited, promise]);
  listener[Symbol.dispose]();
  signal.throwIfAborted();
}

/** Keeps at most one model in memory, lends it to chats in the order they asked, and unloads it when idle. */
export class Runner {
  readonly #idleMs: number;
  #worker: WorkerProcess | undefined;
  #queue: Promise<void> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(idleMs: number) {
    this.#idleMs = idleMs;
  }

  async #workerFor(model: LocalModel, signal: AbortSignal): Promise<WorkerProcess> {
    clearTimeout(this.#idle);
    if (this.#worker?.isUsable && isDeepStrictEqual(this.#worker.model, model)) return this.#worker;
    await this.#worker?.end();
    signal.throwIfAborted();
    if (this.#isClosed) throw new ModelError("interrupted", "Foyer closed before the model could answer.");
    this.#worker = new WorkerProcess(model);
    return this.#worker;
  }

  async #release(worker: WorkerProcess): Promise<void> {
    await worker.settle();
    if (worker.isUsable) this.#idle = setTimeout(() => worker.end(), this.#idleMs).unref();
  }

  async *step(model: LocalModel, request: ModelRequest, signal: AbortSignal): AsyncGenerator<StepEvent> {
    const earlier = this.#queue;
    const mine = Promise.withResolvers<void>();
    this.#queue = earlier.then(() => mine.promise);
    let worker: WorkerProcess | undefined;
    try {
      await waitUnlessAborted(earlier, signal);
      worker = await this.#workerFor(model, signal);
      yield* worker.step(request, signal);
    } finally {
      mine.resolve(worker && this.#release(worker));
    }
  }

  async unload(path: string): Promise<void> {
    if (this.#worker?.model.path === path) await this.#worker.end();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#idle);
    await this.#worker?.end();
  }
}
