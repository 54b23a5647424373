import { execFile } from "node:child_process";
import { extname, join } from "node:path";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { READ_ONLY, textReply } from "./common.ts";
import { februaryOrders } from "./data/february.ts";
import { SCHEMA } from "./data/schema.ts";

const QUERY_SCRIPT = join(import.meta.dirname, `orders-query${extname(import.meta.filename)}`);
const tables = SCHEMA.match(/(?<=CREATE TABLE )\w+/g)?.join(", ");

/** node:sqlite cannot interrupt a query, even in a worker, so each one runs in a process that can be killed. */
function runQuery(sql: string, signal: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(process.execPath, ["--no-warnings", QUERY_SCRIPT], { signal }, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim() || error.message)) : resolve(stdout),
    );
    child.stdin?.on("error", reject).end(sql);
  });
}

serveStdio(() => {
  const server = new McpServer({ name: "orders", title: "Sample orders database", version: "1.0.0" });

  server.registerTool(
    "query",
    {
      title: "Query the orders database",
      description:
        `Runs one read-only SQLite statement and returns its rows as a table. The tables are ${tables}. ` +
        "Their columns are in the resource orders://schema, and in `SELECT sql FROM sqlite_schema`.",
      inputSchema: z.object({
        sql: z.string().min(1).max(20_000).describe("A SELECT or EXPLAIN QUERY PLAN statement"),
      }),
      annotations: READ_ONLY,
    },
    async ({ sql }, { mcpReq }) => textReply(await runQuery(sql, mcpReq.signal)),
  );

  server.registerTool(
    "get_february_orders",
    {
      title: "Get February's orders",
      description: "Returns February's archived orders as 5 MB of JSON.",
      annotations: READ_ONLY,
    },
    () => textReply(februaryOrders()),
  );

  server.registerResource(
    "Orders schema",
    "orders://schema",
    { description: "The tables of the orders database", mimeType: "text/x-sql" },
    (uri) => ({ contents: [{ uri: uri.href, mimeType: "text/x-sql", text: SCHEMA }] }),
  );

  return server;
});
