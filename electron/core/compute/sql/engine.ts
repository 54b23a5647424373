import type { Query, QueryAnswer } from "../../../../shared/ipc-sql.ts";
import type { Events } from "../../base/events.ts";
import { workerScript } from "../../base/worker-script.ts";
import type { Store } from "../../store/store.ts";
import { SQL_LIMITS, SqlError, type SqlLimits, type TableSource } from "./protocol.ts";
import { SqlProcess } from "./sql-process.ts";

const SCRIPT = workerScript("sql-worker");
const LINES_SUFFIX = ":lines";

/** Runs SQL over a chat's results. Each chat has a process of its own, so no other chat's rows are there to reach. */
export class SqlEngine {
  readonly #store: Store;
  readonly #limits: SqlLimits;
  readonly #script: string;
  readonly #processes = new Map<string | null, SqlProcess>();

  constructor(store: Store, events: Pick<Events, "subscribe">, limits = SQL_LIMITS, script = SCRIPT) {
    this.#store = store;
    this.#limits = limits;
    this.#script = script;
    events.subscribe(({ type }) => {
      if (type === "chat_deleted" || type === "changed_elsewhere") this.#endDeleted();
    });
  }

  /**
   * A null `chatId` means the results of calls that were made by hand. Rejects with `SqlError` for whatever the query's
   * author can put right, and with the signal's reason once that aborts.
   */
  async query(chatId: string | null, query: Query, signal: AbortSignal): Promise<QueryAnswer & { loaded: number }> {
    const tables = this.#sourcesOf(chatId, query.tables);
    // Only the tables of chats that are at work stay in memory, and those of the one before.
    const idle = [...this.#processes].filter(([id, { isIdle }]) => id !== chatId && isIdle);
    for (const [id] of idle.slice(0, -1)) void this.#end(id, "");
    const process = this.#processes.get(chatId) ?? new SqlProcess(this.#script, this.#store.path, this.#limits);
    this.#processes.delete(chatId);
    this.#processes.set(chatId, process);
    return process.run({ sql: query.sql, tables }, signal);
  }

  #sourcesOf(chatId: string | null, tables: Query["tables"]): TableSource[] {
    const { tables: most, tablesMb } = this.#limits;
    const names = Object.keys(tables);
    if (names.length > most) throw new SqlError(`A query takes at most ${most} tables.`);
    if (names.some((name) => !name || name.includes("\0"))) throw new SqlError("Each table needs a name.");
    if (new Set(names.map((name) => name.toLowerCase())).size < names.length)
      throw new SqlError("Two tables have the same name, since SQL ignores case.");
    const sources = Object.entries(tables).map(([name, reference]) => {
      const id = contentIdIn(reference);
      const bytes = this.#store.contents.sizeIn(chatId, id);
      const sheet = /#(.*)/s.exec(reference)?.[1];
      if (bytes !== undefined) return { name, id, bytes, sheet, asLines: reference.endsWith(LINES_SUFFIX) };
      throw new SqlError(
        `This chat has no result with the id ${JSON.stringify(id.slice(0, 100))}. A table must be the id that a result or attachment is labelled with.`,
      );
    });
    if (sources.reduce((sum, { bytes }) => sum + bytes, 0) > tablesMb * 2 ** 20)
      throw new SqlError(
        `The tables are larger than the limit of ${tablesMb} MB together. Reduce each by itself first.`,
      );
    return sources;
  }

  #endDeleted(): void {
    for (const id of this.#processes.keys()) {
      if (id !== null && !this.#store.chats.find(id)) void this.#end(id, "The chat was deleted.");
    }
  }

  async #end(chatId: string | null, reason: string): Promise<void> {
    const process = this.#processes.get(chatId);
    this.#processes.delete(chatId);
    await process?.close(reason);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#processes.keys()].map((id) => this.#end(id, "Foyer is closing.")));
  }
}

/** A table is given as `ID`, `ID:lines` or `ID#sheet`. Models also copy the `result:` of a link. */
export function contentIdIn(reference: string): string {
  return reference.replace(/^result:|:lines$|#.*/gs, "");
}
