import {
  type DuckDBConnection,
  DuckDBDecimalValue,
  type DuckDBResult,
  DuckDBTimestampTZValue,
  DuckDBTimestampValue,
  type DuckDBType,
  DuckDBTypeId,
  type DuckDBValueConverter,
  JsonDuckDBValueConverter,
  StatementType,
} from "@duckdb/node-api";
import type { QueryAnswer } from "../../../../shared/ipc-sql.ts";
import { type Json, parseJson } from "../../../../shared/json.ts";
import { distinctNames } from "../../../../shared/table/rows.ts";
import { SqlError, type SqlLimits } from "./protocol.ts";

const ONLY_SELECT = "Write one SELECT statement. Tables cannot be changed or kept, so use WITH for steps.";

function isoTime(value: DuckDBTimestampValue): string {
  return value.toString().replace(/(?<=^\d+-\d\d-\d\d) (?=\d)/, "T");
}

/** DuckDB's JSON also takes NaN and trailing commas. */
function jsonOrText(text: string): Json {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

/** The library's own JSON has large numbers as strings, and times in the computer's zone. */
const toJson: DuckDBValueConverter<Json> = (value, type, converter) => {
  if (value === null) return null;
  if (typeof value === "bigint") return JSON.rawJSON(String(value));
  if (value instanceof DuckDBDecimalValue)
    return JSON.rawJSON(
      value
        .toString()
        .replace(/\.0*$|(?<=\.\d*[1-9])0+$/, "")
        .replace(/^(-?)\./, "$10."),
    );
  if (value instanceof DuckDBTimestampValue) return isoTime(value);
  if (value instanceof DuckDBTimestampTZValue)
    return isoTime(new DuckDBTimestampValue(value.micros)) + (value.isFinite ? "Z" : "");
  if (type.typeId === DuckDBTypeId.INTERVAL) return value.toString();
  if (type.alias === "JSON") return jsonOrText(String(value));
  return (JsonDuckDBValueConverter as DuckDBValueConverter<Json>)(value, type, converter);
};

async function readRows(result: DuckDBResult, { rows: mostRows, outputMb }: SqlLimits): Promise<QueryAnswer> {
  const types = result.columnTypes();
  const columns = distinctNames(result.columnNames()).map((name, at) => ({
    name,
    type: types[at]?.alias ?? String(types[at]),
  }));
  const keys = columns.map(({ name }) => `${JSON.stringify(name)}:`);
  const lines: string[] = [];
  let bytes = 0;
  for await (const chunk of result) {
    for (let at = 0; at < chunk.rowCount; at++) {
      // A chunk's own types lack the alias that marks JSON.
      const cells = chunk.getRowValues(at).map((value, column) => toJson(value, types[column] as DuckDBType, toJson));
      const line = `{${cells.map((cell, column) => keys[column] + JSON.stringify(cell))}}`;
      bytes += Buffer.byteLength(line) + 2;
      if (lines.push(line) <= mostRows && bytes <= outputMb * 2 ** 20) continue;
      const limit = lines.length > mostRows ? `${mostRows} rows` : `${outputMb} MB`;
      throw new SqlError(`The query returns more than the limit of ${limit}. Aggregate, select less or add LIMIT.`);
    }
  }
  // A row to a line, so that row 12 is line 12.
  return { columns, rowCount: lines.length, json: `[${lines.join(",\n")}]` };
}

/** Runs a statement that only reads. */
export async function select(connection: DuckDBConnection, sql: string, limits: SqlLimits): Promise<QueryAnswer> {
  if (!/[^\s;]/.test(sql.replace(/--.*/g, "")) || sql.includes("\0")) throw new SqlError(ONLY_SELECT);
  const statements = await connection.extractStatements(sql);
  if (statements.count !== 1) throw new SqlError(ONLY_SELECT);
  const statement = await statements.prepare(0);
  // PIVOT first makes a type of its columns.
  const isPivot = statement.statementType === StatementType.MULTI && /\bpivot/i.test(sql);
  if (statement.statementType !== StatementType.SELECT && !isPivot) throw new SqlError(ONLY_SELECT);
  const result = await statement.stream();
  try {
    return await readRows(result, limits);
  } finally {
    result.closeSync();
  }
}
