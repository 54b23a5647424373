import { revealHidden } from "../../../shared/hidden-characters.ts";
import type { JsonObject } from "../../../shared/json.ts";

const LONGEST = 160;

/** The start of a call's values on one line, to tell it from its neighbours. */
export function summarise(values: JsonObject): string {
  const line = Object.entries(values)
    .map(([name, value]) => (typeof value === "string" ? value : `${name}: ${JSON.stringify(value)}`).slice(0, LONGEST))
    .join(" · ");
  return revealHidden(
    line
      .slice(0, LONGEST)
      .toWellFormed()
      .replace(/[\n\t ]+/g, " "),
  );
}
