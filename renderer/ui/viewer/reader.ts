import type { Extent, Span } from "../../../shared/citations.ts";
import type { Content } from "../../../shared/content.ts";
import { jsonIn } from "../../../shared/content-json.ts";
import { type ContentPart, decodeText, partsOf } from "../../../shared/content-parts.ts";
import type { QueryAnswer } from "../../../shared/ipc-sql.ts";
import { type JsonObject, nestsDeeperThan, parseJson } from "../../../shared/json.ts";
import { columnsOf, type Column as SqlColumn } from "../../../shared/table/columns.ts";
import { extentOf } from "../../../shared/table/extent.ts";
import { dataIn, plainText, tableIn, tableOf } from "../../../shared/table/table.ts";
import type { Sort } from "./cells.ts";
import { type Column, patternFor, type Row, type Sheet, type ViewKind } from "./sheet.ts";
import { type FileFormat, toCsv, toJson } from "./table-files.ts";
import { TableSheet } from "./table-sheet.ts";
import { TextSheet } from "./text-sheet.ts";
import { TreeSheet } from "./tree-sheet.ts";

const MOST_LEVELS = 100;

export interface Parts {
  titles: string[];
  /** The part whose lines and rows are those that SQL and citations count. */
  main: number;
  /** How many came from the server. One after those joins their texts. */
  stored: number;
}

export interface Opened {
  /** The best comes first. */
  views: ViewKind[];
  /** The one that shows what is cited. */
  citedIn?: ViewKind;
}

/** What the person wants to see. */
export interface Wish {
  view: ViewKind;
  width: number;
  words: string;
  /** How many matches on from the first, in either direction. */
  step: number;
  filter?: string;
  sort?: Sort;
  seeksCited?: boolean;
}

export interface Layout {
  view: ViewKind;
  count: number;
  summary: string;
  columns?: Column[];
  sort?: Sort;
  /** Changes whenever other rows are shown, or in another order. */
  arrangement: number;
  matches: { count: number; index: number; row?: number } | null;
  citedRow?: number;
}

function asContent(text: string): Content {
  return { blocks: [{ type: "text", text }] };
}

/** Holds stored content in a worker, so that the window has only the rows that it draws. */
export class Reader {
  #content: Content = { blocks: [] };
  #parts: ContentPart[] = [];
  #main = 0;
  #span: Span | undefined;
  #citedIn: ViewKind | undefined;
  #sheets = new Map<ViewKind, () => Sheet>();
  #sheet: Sheet = new TextSheet("");
  #arranged = { wish: "", count: 0 };
  #found: { words?: string; places: number[] } = { places: [] };
  #marks: { current?: number; cited?: Span } = {};

  measure(contentJson: string): Extent {
    const content = parseJson<Content>(contentJson);
    return extentOf(content, dataIn(content));
  }

  load(contentJson: string, cited?: Span): Parts {
    this.#content = parseJson(contentJson);
    this.#span = cited;
    this.#parts = partsOf(this.#content);
    const stored = this.#parts.length;
    const text = plainText({ blocks: this.#content.blocks });
    const holdsAll = (part: ContentPart): boolean => "text" in part && plainText(asContent(part.text)) === text;
    const holder = text === "" ? 0 : this.#parts.findIndex(holdsAll);
    // Several resources, or a PDF.
    if (holder < 0) this.#parts.push({ title: "All of its text", fileName: "result.txt", text });
    const isOnlyStructured = text === "" && this.#content.structured !== undefined;
    this.#main = holder < 0 ? stored : isOnlyStructured ? stored - 1 : holder;
    return { titles: this.#parts.map(({ title }) => title), main: this.#main, stored };
  }

  allText(): string {
    return plainText(this.#content);
  }

  #offer(view: ViewKind, make: () => Sheet): void {
    let made: Sheet | undefined;
    this.#sheets.set(view, () => (made ??= make()));
  }

  open(position: number): Opened | { mimeType: string; base64: string } {
    const part = this.#parts[position] as ContentPart;
    const text = "text" in part ? part.text : decodeText(part.mimeType, part.base64);
    if (text === null) return part as Exclude<ContentPart, { text: string }>;
    const found = jsonIn(text);
    const json = nestsDeeperThan(found, MOST_LEVELS) ? undefined : found;
    const isMain = position === this.#main && "text" in part;
    // A single object reads better as a tree, and is a table only for a citation of its row.
    const rowsIn = isMain && this.#span?.unit === "row" ? dataIn : tableIn;
    const table = rowsIn(isMain ? this.#content : asContent(text));
    this.#sheets = new Map();
    const isMainlyText = json === undefined && table?.origin !== undefined;
    if (isMainlyText) this.#offer("text", () => new TextSheet(text));
    if (table) this.#offer("table", () => new TableSheet(table));
    if (json && Object.keys(json).length > 0) this.#offer("tree", () => new TreeSheet(json));
    if (!isMainlyText) this.#offer("text", () => new TextSheet(text));
    if (isMain && text !== "") this.#offer("sql", () => new TextSheet(""));
    this.#citedIn = isMain && this.#span ? (table && this.#span.unit === "row" ? "table" : "text") : undefined;
    return { views: [...this.#sheets.keys()], citedIn: this.#citedIn };
  }

  sqlColumns(): SqlColumn[] {
    return columnsOf(tableOf(this.#content));
  }

  /** Makes a query's rows what the view `sql` shows. */
  takeAnswer({ columns, json }: QueryAnswer): void {
    const names = columns.map(({ name }) => name);
    const rows = parseJson<JsonObject[]>(json).map((row) => names.map((name) => row[name] ?? null));
    this.#offer("sql", () => new TableSheet({ format: "json", names, rows }));
  }

  #show({ view, width, filter = "", sort }: Wish): Sheet {
    const sheet = this.#sheets.get(view)?.() ?? this.#sheet;
    const wish = JSON.stringify([filter, sort]);
    sheet.fit?.(width);
    if (sheet === this.#sheet && wish === this.#arranged.wish) return sheet;
    sheet.arrange?.(filter, sort);
    this.#sheet = sheet;
    this.#arranged = { wish, count: this.#arranged.count + 1 };
    this.#found = { places: [] };
    return sheet;
  }

  layOut(wish: Wish): Layout {
    const { view, words, step, sort, seeksCited } = wish;
    const sheet = this.#show(wish);
    const pattern = patternFor(words);
    if (this.#found.words !== words) this.#found = { words, places: pattern ? Array.from(sheet.places(pattern)) : [] };
    const { length } = this.#found.places;
    const index = length === 0 ? 0 : ((step % length) + length) % length;
    const [current, cited] = [this.#found.places[index], view === this.#citedIn ? this.#span : undefined];
    this.#marks = { current, cited };
    const row = current === undefined ? undefined : sheet.reveal(current);
    const { count, summary, columns } = sheet;
    return {
      view,
      count,
      summary,
      columns,
      sort,
      arrangement: this.#arranged.count,
      matches: pattern && { count: length, index, row },
      citedRow: cited && seeksCited ? sheet.rowOf?.(cited.first) : undefined,
    };
  }

  /** Returns the new number of rows. */
  toggle(node: number): number {
    this.#sheet.toggle?.(node);
    return this.#sheet.count;
  }

  rows(start: number, end: number): Row[] {
    const search = { pattern: patternFor(this.#found.words ?? ""), ...this.#marks };
    return this.#sheet.rows(start, Math.min(end, this.#sheet.count), search);
  }

  /** The rows that the filter keeps, in their order. */
  file(format: FileFormat): string {
    const table = this.#sheet.shownTable?.();
    if (!table) throw new Error("This view has no rows to save.");
    return format === "csv" ? toCsv(table) : toJson(table);
  }
}
