import type { Content } from "../../../shared/content.ts";
import { stripHidden } from "../../../shared/hidden-characters.ts";
import { type Column, quoteName } from "../../../shared/table/columns.ts";
import { WorkerQueue } from "../base/worker-queue.ts";
import { workerScript } from "../base/worker-script.ts";
import { abridged, endOf, startOf } from "./abridge.ts";
import { countLines } from "./content-text.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { MAX_BUDGET } from "./tokens.ts";

/** Of a text this many times its budget, a longer part would only cost more: the model must search or query it anyway. */
const FAR_TOO_LARGE = 2;
const SAMPLE_BYTES = 4_000;
const MAX_COLUMNS_BYTES = 1_200;
const MAX_COLUMN_BYTES = 200;
const MAX_SHAPE_BYTES = 500;
const GAP = "\n[…]\n";
const ROOM_FOR_OFFSET = 50;
const LONGEST_READ_HERE = 500_000;

// Types come from every cell, and that takes seconds for tens of megabytes.
const worker = new WorkerQueue<string, Outline>({
  script: workerScript("outline-worker"),
  timeLimitSeconds: 30,
  idleMs: 1_000,
});

/** `whole` is the content as JSON. Undefined if it is too much for the worker, which must not cost the result. */
export async function readOutline(content: Content, whole: string): Promise<Outline | undefined> {
  return whole.length > LONGEST_READ_HERE ? worker.run(whole).catch(() => undefined) : outlineOf(content);
}

function listColumns(columns: Column[], budget: number): string {
  const listed: string[] = [];
  let room = budget;
  for (const { name, type } of columns) {
    const text = abridged(`${quoteName(name)} ${type}`, MAX_COLUMN_BYTES);
    room -= Buffer.byteLength(text) + 2;
    if (room < 0) return [...listed, `and ${columns.length - listed.length} more`].join(", ");
    listed.push(text);
  }
  return listed.join(", ");
}

function describe({ table, shape }: Outline, budget: number): string {
  const columns = table && listColumns(table.columns, Math.min(MAX_COLUMNS_BYTES, budget * 0.3));
  const asTable = table
    ? `As a table it has ${table.rows} ${table.rows === 1 ? "row" : "rows"}${table.origin ? `, from ${startOf(table.origin, 80)}` : ""}: ${columns}.`
    : 'As a table it has a row for each line: "n" BIGINT, "line" VARCHAR.';
  const asJson = shape ? ` As JSON its shape is ${abridged(shape, Math.min(MAX_SHAPE_BYTES, budget * 0.15))}.` : "";
  // Names are a server's, and must not end the notice's line.
  return stripHidden(` ${asTable}${asJson}`).replace(/\s/g, " ");
}

/** As much of a text as any excerpt of it needs. */
export interface Gist {
  start: string;
  end: string;
  length: number;
  bytes: number;
  lines: number;
  outline: Outline | undefined;
}

export function gistOf(text: string, outline: Outline | undefined): Gist {
  // Copies, since a slice would keep the whole text in memory.
  const ends = structuredClone({ start: text.slice(0, MAX_BUDGET + 1), end: text.slice(-MAX_BUDGET) });
  const lines = countLines(text) - Number(text.endsWith("\n"));
  return { ...ends, length: text.length, bytes: Buffer.byteLength(text), lines, outline };
}

/** How much is worth sending of a text that is over its budget. */
export function sampleBytes({ bytes }: Gist, budget: number): number {
  return bytes > budget * FAR_TOO_LARGE ? Math.min(budget, SAMPLE_BYTES) : budget * 0.8;
}

/** A notice of one line, and then the text's start and end, within `bytes` if those hold the notice. */
export function shorten(id: string, gist: Gist, bytes: number): string {
  const { length, lines, outline } = gist;
  const notice =
    `[Shortened: this has ${length} characters in ${lines} ${lines === 1 ? "line" : "lines"}, and only its start and end are shown.` +
    `${outline ? describe(outline, bytes) : ""} ` +
    `Call read_result with id: "${id}" and find (text to search for), query (a JSON path) or offset`;
  const room = Math.max(0, bytes - Buffer.byteLength(notice + GAP) - ROOM_FOR_OFFSET);
  // Half a line reads as a whole one with other values.
  const start = startOf(gist.start, Math.floor(room * 0.75)).replace(/\n[^\n]{0,500}$/, "");
  const end = endOf(gist.end, Math.floor(room * 0.25)).replace(/^[^\n]{0,500}\n(?=.)/, "");
  return `${notice} (${start.length} reads on).]\n${start}${GAP}${end}`;
}
