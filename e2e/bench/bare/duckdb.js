// DuckDB alone: loads the files in a folder, runs a query and prints its rows. Usage: duckdb.js FOLDER SQL
import { readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";

const [folder = "", sql = ""] = process.argv.slice(2);
const LINES = "columns = {line: 'VARCHAR'}, delim = '\x01', quote = '', header = false, auto_detect = false";
const connection = await (await DuckDBInstance.create(":memory:")).connect();
for (const file of readdirSync(folder)) {
  const [{ name, ext }, path] = [parse(file), join(folder, file)];
  const rows =
    ext === ".json" ? "FROM read_json($1)" : `SELECT row_number() OVER () n, line FROM read_csv($1, ${LINES})`;
  await connection.run(`CREATE TABLE ${name} AS ${rows}`, [path]);
}
console.log(JSON.stringify((await connection.runAndReadAll(sql)).getRowObjectsJson()));
