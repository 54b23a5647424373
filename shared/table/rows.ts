import type { Json } from "../json.ts";

export const MAX_COLUMNS = 1_000;

export interface Table {
  format: "json" | "csv" | "markdown" | "lines";
  /** No two are the same, whatever their case. */
  names: string[];
  /** Each has a cell for every name. Cells of CSV and Markdown are text as written. What is missing is null. */
  rows: Json[][];
  /** Where it was found, when the document holds more than this. */
  origin?: string;
  /** Of CSV. It tells whether a comma can be the decimal mark. */
  delimiter?: string;
}

/** SQL ignores the case of names, and takes none that is empty. */
export function distinctNames(headings: string[]): string[] {
  const written = new Set(headings.map((heading) => heading.toLowerCase()));
  const taken = new Set<string>();
  return headings.map((heading, at) => {
    const wanted = heading.replaceAll("\0", "").toWellFormed() || `Column ${at + 1}`;
    const isFree = (name: string): boolean =>
      !taken.has(name) && (name === heading.toLowerCase() || !written.has(name));
    let name = wanted;
    for (let count = 2; !isFree(name.toLowerCase()); count++) name = `${wanted}_${count}`;
    taken.add(name.toLowerCase());
    return name;
  });
}
