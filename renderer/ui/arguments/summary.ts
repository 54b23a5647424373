import { plural } from "../../../shared/format.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import type { JsonObject } from "../../../shared/json.ts";
import { isDiff, rowsOf } from "./comparisons.ts";

const LONGEST = 160;

/** The start of a call's values on one line, to tell it from its neighbours. Edits are counted, since they begin alike. */
export function summarise(values: JsonObject): string {
  const rows = rowsOf(values, true);
  const edits = rows.filter(isDiff).length;
  const plain = rows.flatMap((row) => {
    if (row.kind !== "value") return [];
    const { name, value } = row;
    return (typeof value === "string" ? value : `${name.at(-1)}: ${JSON.stringify(value)}`).slice(0, LONGEST);
  });
  const line = [...plain, ...(edits > 0 ? [plural(edits, "edit")] : [])].join(" · ");
  return revealHidden(
    line
      .slice(0, LONGEST)
      .toWellFormed()
      .replace(/[\n\t ]+/g, " "),
  );
}
