import { parseJson } from "../../../shared/json.ts";
import type { Database } from "./database.ts";

/** Small things kept between launches: the open chat, what each server said last time, and sealed sign-ins. */
export class Memory {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  get<T>(key: string): T | undefined {
    const row = this.#db.get<{ value: string }>("SELECT value FROM memory WHERE key = ?", key);
    return row && parseJson<T>(row.value);
  }

  delete(key: string): void {
    this.#db.run("DELETE FROM memory WHERE key = ?", key);
  }

  set(key: string, value: unknown): void {
    this.#db.run(
      "INSERT INTO memory VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value WHERE value != excluded.value",
      key,
      JSON.stringify(value),
    );
  }
}
