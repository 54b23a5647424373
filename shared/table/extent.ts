import type { Extent } from "../citations.ts";
import type { Content } from "../content.ts";
import { plainText, type Table } from "./table.ts";

/** As far as a citation can point. A result without a table has a row for each line, as it does in SQL. */
export function extentOf(content: Content, table: Table | undefined): Extent {
  const text = plainText(content);
  let line = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) line++;
  return { line, row: table?.rows.length ?? line };
}
