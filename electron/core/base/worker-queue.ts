import { once } from "node:events";
import { Worker } from "node:worker_threads";

const MAX_HEAP_MB = 1_024;

interface WorkerSetup {
  /** It answers each message with one. */
  script: string;
  timeLimitSeconds: number;
  idleMs: number;
}

/** One job at a time, in a thread that starts on first use and ends when idle. */
export class WorkerQueue<Job, Result> {
  readonly #setup: WorkerSetup;
  #worker: Worker | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(setup: WorkerSetup) {
    this.#setup = setup;
  }

  run(job: Job): Promise<Result> {
    const result = this.#queue.then(() => this.#runNow(job));
    this.#queue = result.catch(() => {});
    return result;
  }

  async #runNow(job: Job): Promise<Result> {
    const { script, timeLimitSeconds, idleMs } = this.#setup;
    clearTimeout(this.#idleTimer);
    // The libraries' chatter must stay out of a command's output.
    const options = { stdout: true, stderr: true, resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB } };
    this.#worker ??= new Worker(script, options).on("error", () => this.#end());
    const signal = AbortSignal.timeout(timeLimitSeconds * 1_000);
    try {
      this.#worker.postMessage(job);
      const [result] = await once(this.#worker, "message", { signal });
      this.#worker?.unref();
      this.#idleTimer = setTimeout(() => this.#end(), idleMs).unref();
      return result;
    } catch (error) {
      this.#end();
      throw signal.aborted ? new Error(`it took longer than ${timeLimitSeconds} seconds`) : error;
    }
  }

  #end(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
  }
}
