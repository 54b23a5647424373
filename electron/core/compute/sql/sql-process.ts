import { type ChildProcess, fork } from "node:child_process";
import type { QueryAnswer } from "../../../../shared/ipc-sql.ts";
import { settlesWithin } from "../../base/waiting.ts";
import { SqlError, type SqlLimits, type SqlReply, type SqlRequest } from "./protocol.ts";

/** All that a process needs in order to start. The person's other variables may hold secrets. */
const PASSED_ON = ["SystemRoot", "LD_LIBRARY_PATH"];
const KEPT_STDERR = 2_000;

interface Child {
  process: ChildProcess;
  /** Says how it ended. */
  ended: Promise<string>;
}

/** One chat's queries, one at a time. The child starts when it is needed, and is killed to stop a query. */
export class SqlProcess {
  readonly #script: string;
  readonly #storePath: string;
  readonly #limits: SqlLimits;
  readonly #closed = new AbortController();
  #child: Child | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(script: string, storePath: string, limits: SqlLimits) {
    this.#script = script;
    this.#storePath = storePath;
    this.#limits = limits;
  }

  get isIdle(): boolean {
    return this.#waiting === 0;
  }

  async run(request: SqlRequest, stop: AbortSignal): Promise<QueryAnswer & { loaded: number }> {
    const signal = AbortSignal.any([stop, this.#closed.signal]);
    const [earlier, done] = [this.#queue, Promise.withResolvers<void>()];
    this.#queue = earlier.then(() => done.promise);
    this.#waiting++;
    clearTimeout(this.#idleTimer);
    try {
      await settlesWithin(earlier, 2 ** 31 - 1, signal);
      signal.throwIfAborted();
      const reply = await this.#ask(request, signal);
      if ("failure" in reply) throw new SqlError(reply.failure);
      return { ...reply.answer, loaded: reply.loaded };
    } finally {
      done.resolve();
      if (--this.#waiting === 0)
        this.#idleTimer = setTimeout(() => this.#kill(), this.#limits.idleSeconds * 1_000).unref();
    }
  }

  async #ask(request: SqlRequest, signal: AbortSignal): Promise<SqlReply> {
    const { seconds } = this.#limits;
    this.#child ??= this.#start();
    const { process, ended } = this.#child;
    const reply = Promise.race([
      new Promise<SqlReply>((resolve) => process.once("message", resolve)),
      ended.then((how) => ({ failure: `The SQL engine ended unexpectedly (${how}). Try again, or with less data.` })),
    ]);
    // If it cannot be sent, the child has ended, which is the better report.
    process.send(request, () => {});
    const isAnswered = await settlesWithin(reply, seconds * 1_000, signal);
    if (!isAnswered || "isLast" in (await reply)) await this.#kill();
    if (isAnswered) return reply;
    signal.throwIfAborted();
    return {
      failure: `The query took longer than the limit of ${seconds} seconds. Filter or aggregate before joining, and check that each join has a condition.`,
    };
  }

  #start(): Child {
    const env = Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]]));
    const child = fork(this.#script, [this.#storePath, JSON.stringify(this.#limits)], {
      env: { ...env, ELECTRON_RUN_AS_NODE: "1" },
      // A thread that parses a result would otherwise stop several times to look for garbage, and find none.
      execArgv: ["--initial-old-space-size=384"],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    let stderr = "";
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(-KEPT_STDERR);
    });
    const ended = new Promise<string>((resolve) => {
      child.on("close", (code, signal) => resolve(signal ?? /^\w*Error.*/m.exec(stderr)?.[0] ?? `exit code ${code}`));
      child.on("error", ({ message }) => resolve(message));
    }).finally(() => {
      if (this.#child?.process === child) this.#child = undefined;
    });
    return { process: child, ended };
  }

  async #kill(): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    child?.process.kill("SIGKILL");
    await child?.ended;
  }

  /** Queries that run or wait fail with `reason`. */
  async close(reason: string): Promise<void> {
    this.#closed.abort(new SqlError(reason));
    await Promise.all([this.#kill(), this.#queue]);
    clearTimeout(this.#idleTimer);
  }
}
