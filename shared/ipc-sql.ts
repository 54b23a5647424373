import { z } from "zod";
import { id, name, text } from "./ipc-fields.ts";
import type { Column } from "./table/columns.ts";

export interface Query {
  sql: string;
  /** The names that `sql` uses, and the id of the result or attachment that each stands for. */
  tables: Record<string, string>;
}

export interface QueryAnswer {
  columns: Column[];
  rowCount: number;
  /** The rows as a JSON list of objects. It stays text until someone needs it, and `parseJson` keeps its digits. */
  json: string;
}

export const sqlRequests = {
  /**
   * `chatId` is null for results of calls that were made by hand. `queryId` is the window's own, for `sql.cancel`.
   * A query that fails rejects with a message for the person.
   */
  "sql.query": z.strictObject({ queryId: id, chatId: id.nullable(), sql: text, tables: z.record(name, id) }),
  "sql.cancel": z.strictObject({ queryId: id }),
};

export interface SqlResponses {
  "sql.query": QueryAnswer;
}
