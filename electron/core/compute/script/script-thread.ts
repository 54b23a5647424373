import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../../../shared/errors.ts";
import { workerScript } from "../../base/worker-script.ts";
import type { ScriptAnswer, ScriptProgress, ScriptSetup, WorkerReply } from "./protocol.ts";
import { tooSlow } from "./protocol.ts";

/** QuickJS stops itself at the limit, with a line number, unless it is inside one long built-in operation. */
const GRACE_MS = 1_000;
// QuickJS must meet its own limit on the stack before the thread meets this one.
const resourceLimits = { maxOldGenerationSizeMb: 2_048, stackSizeMb: 32 };

/** A script in a thread of its own. Its time counts only while it computes. */
export class ScriptThread {
  readonly #worker: Worker;
  readonly #seconds: number;
  readonly #started: Promise<unknown>;
  #msLeft: number;

  constructor(setup: ScriptSetup) {
    const file = workerScript("script-worker");
    this.#seconds = setup.limits.seconds;
    this.#msLeft = this.#seconds * 1_000;
    // QuickJS's last words must stay out of a command's output.
    this.#worker = new Worker(file, { workerData: setup, resourceLimits, stdout: true, stderr: true });
    this.#started = once(this.#worker, "message");
    // `run` reports both.
    this.#started.catch(() => {});
    this.#worker.on("error", () => {});
  }

  /** Starts the script, or gives it an answer, and lets it go as far as it can. Rejects only when `signal` aborts. */
  async run(answer: ScriptAnswer | null, signal: AbortSignal): Promise<ScriptProgress> {
    const overdue = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    this.#worker.ref();
    try {
      await this.#started;
      timer = setTimeout(() => overdue.abort(), this.#msLeft + GRACE_MS);
      this.#worker.postMessage(answer);
      const [reply] = await once(this.#worker, "message", { signal: AbortSignal.any([signal, overdue.signal]) });
      const { progress, msLeft }: WorkerReply = reply;
      this.#msLeft = msLeft;
      return progress;
    } catch (error) {
      this.end();
      signal.throwIfAborted();
      const cause = overdue.signal.aborted
        ? tooSlow(this.#seconds)
        : `The script could not be run: ${messageOf(error)}`;
      return { requests: [], ending: { logs: "", error: cause } };
    } finally {
      clearTimeout(timer);
      // A command ends while its script waits for a person.
      this.#worker.unref();
    }
  }

  end(): void {
    void this.#worker.terminate();
  }
}
