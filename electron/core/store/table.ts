import type { SQLInputValue } from "node:sqlite";
import { parseJson } from "../../../shared/json.ts";
import type { Database } from "./database.ts";

/** How a field is kept. A `key` is text or a number, and part of the primary key. NULL stands for an absent field. */
type Column = "key" | "plain" | "flag" | "json";

const snakeCase = (field: string): string => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** A small table whose rows are read and written whole, by their key. A field's column is its name in snake case. */
export class Table<Row extends object, Key extends SQLInputValue[]> {
  readonly #db: Database;
  readonly #fields: [field: string, column: Column][];
  readonly #sql: Record<"select" | "byKey" | "put" | "delete", string>;

  constructor(db: Database, name: string, fields: NoInfer<Record<keyof Row, Column>>) {
    this.#db = db;
    this.#fields = Object.entries(fields);
    const columns = this.#fields.map(([field]) => snakeCase(field));
    const keys = columns.filter((_, index) => this.#fields[index]?.[1] === "key");
    const byKey = `WHERE (${keys}) = (${keys.map(() => "?")})`;
    const excluded = columns.map((column) => `excluded.${column}`);
    this.#sql = {
      byKey,
      select: `SELECT ${columns} FROM ${name}`,
      // A write that changed nothing would still make every other process read the database again.
      put: `INSERT INTO ${name} (${columns}) VALUES (${columns.map(() => "?")})
        ON CONFLICT DO UPDATE SET (${columns}) = (${excluded}) WHERE (${columns}) IS NOT (${excluded})`,
      delete: `DELETE FROM ${name} ${byKey}`,
    };
  }

  #toRow(stored: Record<string, unknown>): Row {
    const entries = this.#fields.flatMap(([field, column]) => {
      const value = stored[snakeCase(field)];
      if (value === null) return [];
      return [[field, column === "json" ? parseJson(String(value)) : column === "flag" ? Boolean(value) : value]];
    });
    return Object.fromEntries(entries);
  }

  all(): Row[] {
    return this.#db.all<Record<string, unknown>>(this.#sql.select).map((stored) => this.#toRow(stored));
  }

  get(...key: Key): Row | undefined {
    const stored = this.#db.get<Record<string, unknown>>(`${this.#sql.select} ${this.#sql.byKey}`, ...key);
    return stored && this.#toRow(stored);
  }

  put(row: Row): void {
    const values = this.#fields.map(([field, column]) => {
      const value = row[field as keyof Row];
      if (value === undefined) return null;
      return column === "json" ? JSON.stringify(value) : column === "flag" ? Number(value) : (value as SQLInputValue);
    });
    this.#db.run(this.#sql.put, ...values);
  }

  delete(...key: Key): void {
    this.#db.run(this.#sql.delete, ...key);
  }
}
