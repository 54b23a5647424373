import { quoteName } from "../../../../shared/table/columns.ts";
import { abridged } from "../../context/abridge.ts";
import type { TableShape } from "./load-table.ts";

const MESSAGE_BYTES = 700;
const TYPE_BYTES = 300;
const ALL_COLUMNS_BYTES = 2_500;
const NO_ACCESS = /^Permission Error|exists in the \w+ extension|requires the extension|Missing Extension/;

type NamedShape = TableShape & { name: string };

function spelt(name: string): string {
  return /^[a-z_]\w*$/i.test(name) ? name : quoteName(name);
}

function describe({ name, columns, origin }: NamedShape, bytes: number): string {
  const typed = columns.map((column) => `${spelt(column.name)} ${abridged(column.type, TYPE_BYTES)}`).join(", ");
  const list = typed.length <= bytes ? typed : abridged(columns.map((column) => spelt(column.name)).join(", "), bytes);
  return `${spelt(name)}(${list})${origin ? `, from ${origin}` : ""}`;
}

/** DuckDB's error, with what the next attempt needs to know. */
export function explain(error: string, tables: NamedShape[]): string {
  const own = error
    .replace(/^Failed to extract statements: /, "")
    // It would suggest its own catalogue's tables.
    .replace(/(?<=^Catalog Error: Table .*)\nDid you mean .*/, "")
    .replace(/\n\s*\^+\s*$/, "")
    .replaceAll("\n\n", "\n");
  const cause = NO_ACCESS.test(own)
    ? "SQL here reaches no file, network or extension. It reads only results and attachments."
    : abridged(own, MESSAGE_BYTES);
  if (tables.length === 0 && !own.startsWith("Catalog Error: Table")) return cause;
  if (tables.length === 0) return `${cause}\nThere are no tables. Name each in tables, as {"orders": "ID"}.`;
  return [cause, "The tables are:", ...tables.map((it) => describe(it, ALL_COLUMNS_BYTES / tables.length))].join("\n");
}
