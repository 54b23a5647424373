import { ArrowDown, ArrowUp } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Content } from "../../../shared/content.ts";
import { jsonIn } from "../../../shared/content-json.ts";
import { formatCount, plural } from "../../../shared/format.ts";
import { isContainer, isJsonObject, type Json } from "../../../shared/json.ts";
import { type Table, tableIn } from "../../../shared/table/table.ts";
import { positioned } from "../positioned.ts";
import { cellText, isNumeral, nextSort, orderOf, type Sort, sorted } from "../viewer/cells.ts";
import { VisibleText } from "../visible-text.tsx";

const MOST_ROWS = 50;
const MOST_COLUMNS = 12;
const LONGEST_CELL = 200;

function onlyRepeats(structured: Json | undefined, text: string): boolean {
  if (structured === undefined) return true;
  const [wrapped, ...others] = isJsonObject(structured) ? Object.values(structured) : [structured];
  return others.length === 0 && (wrapped === text || JSON.stringify(wrapped ?? {}) === JSON.stringify(jsonIn(text)));
}

/** The table that a result is, when it is nothing else and its cells are short enough to be read whole. */
export function smallTableIn({ blocks, structured }: Content): Table | undefined {
  const [block, ...others] = blocks;
  const text = block && "text" in block && others.length === 0 ? block.text : undefined;
  const table = text && tableIn({ blocks });
  if (!table || table.origin || table.rows.length === 0 || table.names.length > MOST_COLUMNS) return undefined;
  // Rows also come amid prose or beside other data, which the model read and the person must see.
  if ((table.format === "json" && jsonIn(text) === undefined) || !onlyRepeats(structured, text)) return undefined;
  const isShort = (cell: Json): boolean => !isContainer(cell) && cellText(cell).length <= LONGEST_CELL;
  return [table.names, ...table.rows].every((row) => row.every(isShort)) ? table : undefined;
}

/** It only sorts. The viewer, a click away, does the rest. */
export function SmallTable({ table: { names, rows } }: { table: Table }): ReactNode {
  const [sort, setSort] = useState<Sort>();
  const records = useMemo(() => rows.map((row) => row.map(cellText)), [rows]);
  const areNumeric = useMemo(
    () => names.map((_, column) => records.every((record) => !record[column] || isNumeral(record[column]))),
    [names, records],
  );
  const shown = useMemo(() => {
    const all = [...records.keys()];
    return (sort ? sorted(all, (at) => records[at]?.[sort.column] ?? "", sort.isDescending) : all).slice(0, MOST_ROWS);
  }, [records, sort]);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable from the keyboard */}
      <div className="inset small-table mono" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {positioned(names).map(([column, name]) => (
                <th key={column} aria-sort={orderOf(sort, column)} data-numeric={areNumeric[column]}>
                  <button type="button" className="sort-button" onClick={() => setSort(nextSort(sort, column))}>
                    <span>
                      <VisibleText text={name} />
                    </span>
                    {orderOf(sort, column) === "descending" ? <ArrowDown /> : <ArrowUp />}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((at) => (
              <tr key={at}>
                {positioned(records[at] ?? []).map(([column, text]) => (
                  <td key={column} data-numeric={areNumeric[column]}>
                    <VisibleText text={text} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {shown.length < rows.length && (
        <p className="hint">
          {formatCount(shown.length)} of {plural(rows.length, "row")}. The viewer has them all.
        </p>
      )}
    </>
  );
}
