import type { Content } from "../../../shared/content.ts";
import { jsonOf } from "../../../shared/content-json.ts";
import { isJsonObject } from "../../../shared/json.ts";
import { type Column, columnsOf } from "../../../shared/table/columns.ts";
import { dataIn } from "../../../shared/table/table.ts";
import { shapeOf } from "./json-shape.ts";

/** How some content is built, for a model that is sent only a part of it. */
export interface Outline {
  /** As SQL will see it. Absent for plain lines. */
  table?: { rows: number; columns: Column[]; origin?: string };
  /** Of JSON that is more than a list of rows. */
  shape?: string;
}

export function outlineOf(content: Content): Outline {
  const table = dataIn(content);
  const isOnlyRows = table?.format === "json" && !table.origin && table.rows.length > 1;
  // A shape holds no digits, so the quicker parse will do.
  const json = isOnlyRows ? undefined : jsonOf(content, JSON.parse);
  // Many servers wrap their one text in an object.
  const [only, ...others] = isJsonObject(json) && !table ? Object.values(json) : [];
  const isWrapper = typeof only === "string" && others.length === 0;
  return {
    table: table && { rows: table.rows.length, columns: columnsOf(table), origin: table.origin },
    shape: json === undefined || isWrapper ? undefined : shapeOf(json),
  };
}
