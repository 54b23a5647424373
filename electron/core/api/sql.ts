import type { Query, QueryAnswer } from "../../../shared/ipc-sql.ts";
import type { SqlEngine } from "../compute/sql/engine.ts";

/** A person's own SQL. Its rows are shown and not stored, so no model reads them. */
export class SqlApi {
  readonly #engine: SqlEngine;
  readonly #running = new Map<string, AbortController>();

  constructor(engine: SqlEngine) {
    this.#engine = engine;
  }

  /** It takes the place of one that still runs under the same `queryId`. */
  async query(queryId: string, chatId: string | null, query: Query): Promise<QueryAnswer> {
    this.cancel(queryId);
    const running = new AbortController();
    this.#running.set(queryId, running);
    try {
      return await this.#engine.query(chatId, query, running.signal);
    } finally {
      if (this.#running.get(queryId) === running) this.#running.delete(queryId);
    }
  }

  cancel(queryId: string): undefined {
    this.#running.get(queryId)?.abort(new Error("The query was stopped."));
  }
}
