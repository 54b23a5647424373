import { messageOf } from "../../../../shared/errors.ts";
import { formatCount } from "../../../../shared/format.ts";
import { fingerprint } from "../../base/fingerprint.ts";
import type { Masker } from "../../base/masker.ts";
import type { ScriptAnswer, ScriptEnding, ScriptOutcome, ScriptRequest } from "../../compute/script/protocol.ts";
import { SCRIPT_LIMITS } from "../../compute/script/protocol.ts";
import { ScriptThread } from "../../compute/script/script-thread.ts";
import { contentIdIn, type SqlEngine } from "../../compute/sql/engine.ts";
import { outcomeForModel } from "../../context/call-outcome.ts";
import type { StoredCall } from "../../store/calls.ts";
import type { RecordedAnswer, RecordedRequest } from "../../store/scripts.ts";
import { computedFrom } from "../../store/sources.ts";
import type { Store } from "../../store/store.ts";

const QUERY_SECONDS = 120;
const QUERIED_LENGTH = 100_000_000;
/** A larger result would hold the main thread. A smaller one is not worth opening the database for. */
const HANDED_OVER_BYTES = 500_000;
const DIVERGED =
  "The script was run again to go on after a pause, and did not ask for what it had asked for before. Nothing was sent twice.";

type NewCall = Omit<RecordedRequest, "callId"> & Extract<ScriptRequest, { kind: "call" }>;

/** What a script did in one stretch. None of it has had any effect yet, and all of it is recorded before any has. */
export interface Stretch {
  /** Its uses of `read` and `sql`. */
  lookups: RecordedRequest[];
  answers: RecordedAnswer[];
  calls: NewCall[];
  ending?: ScriptEnding;
}

/**
 * A script in this process. It first follows the record as far as that goes, which is all of it after a restart, the
 * latest part if another process has taken the script on, and otherwise nothing.
 */
export class ScriptRun {
  readonly #store: Store;
  readonly #sql: SqlEngine;
  readonly #masker: Masker;
  readonly #id: string;
  readonly #chatId: string;
  readonly #thread: ScriptThread;
  /** The uses of `read` and `sql` that have no answer yet, by position. */
  readonly #lookups = new Map<number, Exclude<ScriptRequest, { kind: "call" }>>();
  readonly #used = { requests: 0, answers: 0, queryMs: 0, queriedLength: 0 };
  readonly #sources = new Set<string | null>();
  #isStarted = false;

  constructor(store: Store, sql: SqlEngine, masker: Masker, script: StoredCall) {
    this.#store = store;
    this.#sql = sql;
    this.#masker = masker;
    this.#id = script.id;
    this.#chatId = script.chatId ?? "";
    this.#thread = new ScriptThread({
      code: String(script.arguments.code),
      seed: Number.parseInt(fingerprint(script.id).slice(0, 10), 16),
      startedAt: script.createdAt,
      database: store.path,
      limits: SCRIPT_LIMITS,
    });
  }

  /** Of all that it has been given, for its own result. */
  get source(): string | null {
    return computedFrom([...this.#sources]);
  }

  /** Goes on until the script ends or waits for calls. Once this has rejected, the run is ahead of the record: end it. */
  async advance(signal: AbortSignal): Promise<Stretch> {
    const { scripts } = this.#store;
    const stretch: Stretch = { lookups: [], answers: [], calls: [] };
    if (!this.#isStarted) await this.#give(null, stretch, signal);
    this.#isStarted = true;

    while (!stretch.ending) {
      const recorded = scripts.answer(this.#id, this.#used.answers);
      if (!recorded) break;
      const { position, at, queried } = recorded;
      if (position >= this.#used.requests) return failed(stretch, DIVERGED);
      await this.#give({ position, at, outcome: this.#outcomeOf(position, queried) }, stretch, signal);
    }
    if (!stretch.ending && scripts.hasRequestFrom(this.#id, this.#used.requests)) return failed(stretch, DIVERGED);

    const ended = scripts.answerable(this.#id);
    while (!stretch.ending) {
      const position = this.#lookups.keys().next().value ?? ended.shift();
      if (position === undefined) break;
      const queried = await this.#runQuery(position, signal);
      const at = Date.now();
      stretch.answers.push({ position, number: this.#used.answers, at, queried });
      await this.#give({ position, at, outcome: this.#outcomeOf(position, queried) }, stretch, signal);
      this.#checkQueryLimits(stretch);
    }
    return stretch;
  }

  async #give(answer: ScriptAnswer | null, stretch: Stretch, signal: AbortSignal): Promise<void> {
    if (answer) {
      this.#used.answers++;
      this.#lookups.delete(answer.position);
    }
    const { requests, ending } = await this.#thread.run(answer, signal);
    stretch.ending = ending;
    for (const request of requests) {
      const made = { position: this.#used.requests++, fingerprint: fingerprint(request) };
      const recorded = this.#store.scripts.request(this.#id, made.position);
      if (recorded && recorded.fingerprint !== made.fingerprint) return void failed(stretch, DIVERGED);
      if (request.kind !== "call") this.#lookups.set(made.position, request);
      if (recorded) continue;
      if (request.kind === "call") stretch.calls.push({ ...made, ...request });
      else stretch.lookups.push({ ...made, callId: null });
    }
  }

  /** Null unless the request is a query. */
  async #runQuery(position: number, signal: AbortSignal): Promise<string | null> {
    const request = this.#lookups.get(position);
    if (request?.kind !== "sql") return null;
    await this.#masker.catchUp();
    const since = performance.now();
    try {
      const { json } = await this.#sql.query(this.#chatId, { sql: request.sql, tables: request.tables }, signal);
      return this.#masker.mask(json);
    } catch (error) {
      signal.throwIfAborted();
      return JSON.stringify(this.#masker.mask(messageOf(error)));
    } finally {
      this.#used.queryMs += performance.now() - since;
    }
  }

  #checkQueryLimits(stretch: Stretch): void {
    if (stretch.ending) return;
    if (this.#used.queryMs > QUERY_SECONDS * 1_000)
      failed(stretch, `The script's queries took more than the limit of ${QUERY_SECONDS} seconds together.`);
    if (this.#used.queriedLength > QUERIED_LENGTH)
      failed(
        stretch,
        `The script's queries gave more than the limit of ${formatCount(QUERIED_LENGTH)} characters together.`,
      );
  }

  /** Ended calls and stored results never change, so this is the same each time. */
  #outcomeOf(position: number, queried: string | null): ScriptOutcome {
    const { scripts, calls, contents } = this.#store;
    const request = this.#lookups.get(position);
    const find = (id: string): boolean => {
      const found = contents.findIn(this.#chatId, id);
      if (found) this.#sources.add(found.source);
      return found !== undefined;
    };
    if (request?.kind === "sql" && queried !== null) {
      for (const table of Object.values(request.tables)) find(contentIdIn(table));
      this.#used.queriedLength += queried.length;
      return queried.startsWith('"') ? { error: JSON.parse(queried) } : { rows: queried };
    }
    if (request?.kind === "read") {
      const id = contentIdIn(request.id);
      return find(id) ? { id } : { error: `This chat has no result with the id "${id}".` };
    }
    const call = calls.get(scripts.request(this.#id, position)?.callId ?? "");
    const id = call.result?.id;
    if (id) find(id);
    if (call.status === "succeeded" && call.result) {
      const { id, bytes } = call.result;
      return { id, whole: bytes > HANDED_OVER_BYTES ? undefined : contents.json(id) };
    }
    const excerpt = (id && contents.excerpts([id]).get(id)) || [];
    const [told] = outcomeForModel({ ...call, proposedArguments: null }, excerpt);
    return { error: told?.type === "text" ? told.text.replace(/^Error: /, "") : "", status: call.status, id };
  }

  end(): void {
    this.#thread.end();
  }
}

function failed(stretch: Stretch, error: string): Stretch {
  stretch.ending = { logs: "", error };
  return stretch;
}
