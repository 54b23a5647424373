import type { JsonObject } from "../../../../shared/json.ts";
import { contentIdIn } from "../../compute/sql/engine.ts";
import { SqlError } from "../../compute/sql/protocol.ts";
import { computedFrom } from "../../store/sources.ts";
import type { OwnTool } from "./own-tool.ts";

export const queryResultsTool: OwnTool = {
  definition: {
    name: "query_results",
    description:
      "Runs one DuckDB SELECT over this chat's results and attachments, to count, group or join all of their rows. JSON, CSV and Markdown tables have their columns; other text is (n, line). The rows are a new result.",
    inputSchema: {
      type: "object",
      properties: {
        sql: { type: "string" },
        tables: {
          type: "object",
          additionalProperties: { type: "string" },
          description: 'Each table name in sql, with a result\'s id: {"orders": "ID"}',
        },
      },
      required: ["sql", "tables"],
    },
  },
  reason: "It reads only what this chat already holds.",
  async run({ chatId, arguments: values, contents, sql, signal }) {
    const tables = values.tables as JsonObject as Record<string, string>;
    // Also for an error, which may quote a cell.
    const source = computedFrom(
      Object.values(tables).map((it) => contents.findIn(chatId, contentIdIn(it))?.source ?? null),
    );
    try {
      return { text: (await sql.query(chatId, { sql: String(values.sql), tables }, signal)).json, source };
    } catch (error) {
      if (error instanceof SqlError) return { text: error.message, source, isError: true };
      throw error;
    }
  },
};
