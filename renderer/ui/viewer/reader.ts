import { jsonIn } from "../../../shared/content-json.ts";
import { type ContentPart, decodeText, partsOf } from "../../../shared/content-parts.ts";
import { nestsDeeperThan, parseJson } from "../../../shared/json.ts";
import { type Column, patternFor, type Row, type Sheet, type ViewKind } from "./sheet.ts";
import { TableSheet } from "./table-sheet.ts";
import { tableInJson, tableInText } from "./tables.ts";
import { TextSheet } from "./text-sheet.ts";
import { TreeSheet } from "./tree-sheet.ts";

const MOST_LEVELS = 100;

/** The best view comes first. */
export type Opened = { views: ViewKind[] } | { mimeType: string; base64: string };

/** What the person wants to see. */
export interface ConsentRequest {
  view: ViewKind;
  width: number;
  words: string;
  /** How many matches on from the first, in either direction. */
  step: number;
}

export interface Layout {
  view: ViewKind;
  count: number;
  summary: string;
  columns?: Column[];
  matches: { count: number; index: number; row?: number } | null;
}

/** Holds stored content in a worker, so that the window has only the rows that it draws. */
export class Reader {
  #parts: ContentPart[] = [];
  #sheets = new Map<ViewKind, () => Sheet>();
  #sheet: Sheet = new TextSheet("");
  #found: { sheet?: Sheet; words?: string; places: number[] } = { places: [] };
  #current: number | undefined;

  /** Returns the titles of its parts. */
  load(contentJson: string): string[] {
    this.#parts = partsOf(parseJson(contentJson));
    return this.#parts.map(({ title }) => title);
  }

  open(position: number): Opened {
    const part = this.#parts[position] as ContentPart;
    const text = "text" in part ? part.text : decodeText(part.mimeType, part.base64);
    if (text === null) return part as Opened;
    const found = jsonIn(text);
    const json = nestsDeeperThan(found, MOST_LEVELS) ? undefined : found;
    const table = json === undefined ? tableInText(text) : tableInJson(json);
    this.#sheets = new Map();
    const offer = (view: ViewKind, make: () => Sheet): void => {
      let made: Sheet | undefined;
      this.#sheets.set(view, () => (made ??= make()));
    };
    const isMainlyText = json === undefined && table?.origin !== undefined;
    if (isMainlyText) offer("text", () => new TextSheet(text));
    if (table) offer("table", () => new TableSheet(table));
    if (json && Object.keys(json).length > 0) offer("tree", () => new TreeSheet(json));
    if (!isMainlyText) offer("text", () => new TextSheet(text));
    return { views: [...this.#sheets.keys()] };
  }

  layOut({ view, width, words, step }: ConsentRequest): Layout {
    const sheet = this.#sheets.get(view)?.() ?? this.#sheet;
    this.#sheet = sheet;
    sheet.fit?.(width);
    const pattern = patternFor(words);
    if (this.#found.sheet !== sheet || this.#found.words !== words)
      this.#found = { sheet, words, places: pattern ? Array.from(sheet.places(pattern)) : [] };
    const { length } = this.#found.places;
    const index = length === 0 ? 0 : ((step % length) + length) % length;
    this.#current = this.#found.places[index];
    const row = this.#current === undefined ? undefined : sheet.reveal(this.#current);
    const { count, summary, columns } = sheet;
    return { view, count, summary, columns, matches: pattern && { count: length, index, row } };
  }

  /** Returns the new number of rows. */
  toggle(node: number): number {
    this.#sheet.toggle?.(node);
    return this.#sheet.count;
  }

  rows(start: number, end: number): Row[] {
    const search = { pattern: patternFor(this.#found.words ?? ""), current: this.#current };
    return this.#sheet.rows(start, Math.min(end, this.#sheet.count), search);
  }
}
