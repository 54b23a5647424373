import { leadOf, questionsOf } from "../../shared/batch/batch.ts";
import { isLeftOut } from "../../shared/batch/drafts.ts";
import { type Entry, excerptOf, layoutOf, nameOf, textOf } from "../../shared/batch/layout.ts";
import { odditiesOf } from "../../shared/batch/oddities.ts";
import { type CallReview, scriptIdOf, serverOf } from "../../shared/call.ts";
import { formatCount, plural } from "../../shared/format.ts";
import { revealHidden, visibleJson } from "../../shared/hidden-characters.ts";
import type { Json } from "../../shared/json.ts";
import { describeSources } from "../../shared/rule-text.ts";
import { showChange } from "./ask.ts";
import { tell } from "./output.ts";

const MOST_MARKS = 10;

/** A call with the number that it keeps while others are decided. */
export interface NumberedReview {
  number: number;
  review: CallReview;
}

function excerpt(value: Json, characters: number, lines: number): string {
  const { text, clipped } = excerptOf(textOf(value), characters, lines);
  return revealHidden(text) + (clipped > 0 ? `… [${plural(clipped, "more character")}]` : "");
}

/** Further lines stand behind a bar, so that none can pass for a row. */
function entryLine({ path, value }: Entry, indent: string, isWhole = false): string {
  const text = isWhole ? revealHidden(textOf(value)) : excerpt(value, 600, 6);
  return `${indent}${revealHidden(nameOf(path))}: ${text.replaceAll("\n", `\n${indent}  | `)}`;
}

function remarksOf({ draft, edited }: CallReview): string[] {
  const edit = edited && ("values" in edited ? "As edited in the window" : "An edit in the window is unfinished");
  return [edit, draft?.note && `Note: ${JSON.stringify(draft.note)}`].flatMap((it) => it || []);
}

/** What matters most comes last, next to the question: the rows that stand out, and then what all have in common. */
export function showBatch(rows: NumberedReview[]): void {
  const reviews = rows.map(({ review }) => review);
  const lead = leadOf(reviews);
  if (!lead) return;
  const values = reviews.map(({ call, edited }) => (edited && "values" in edited ? edited.values : call.arguments));
  const { shared, columns, below, fields } = layoutOf(values);
  const oddities = odditiesOf(values, fields);
  const digits = String(rows.at(-1)?.number).length;
  const indent = " ".repeat(digits + 8);
  const aligned = (cells: string[]): string =>
    cells
      .map((cell, index) => cell.padEnd(columns[index]?.width ?? 0))
      .join("  ")
      .trimEnd();
  const drawn = rows.map(({ number, review }, index) => {
    const odd = [...(oddities[index] ?? []), ...questionsOf(review, lead)].map(({ words }) => words);
    const cells = columns.map(({ values }) => (values.has(index) ? excerpt(values.get(index) ?? null, 120, 1) : "—"));
    const start = `${odd.length > 0 ? "!" : " "} [${isLeftOut(review.draft) ? " " : "x"}] ${String(number).padStart(digits)}`;
    const lines = [
      `${start}  ${aligned(cells)}`.trimEnd(),
      ...(below[index] ?? []).map((entry) => entryLine(entry, indent)),
      ...[...odd, ...remarksOf(review)].map((words) => `${indent}^ ${revealHidden(words).replaceAll("\n", " ")}`),
    ];
    return { isOdd: odd.length > 0, text: lines.join("\n") };
  });

  const { call, isProduction, changes, ungrantedSources } = lead;
  const title = `${revealHidden(`${serverOf(call)}/${call.tool}`)}${isProduction ? " on PRODUCTION" : ""}`;
  tell(`\n${title} × ${formatCount(rows.length)}`);
  if (call.definition?.description) tell(revealHidden(call.definition.description).replace(/^/gm, "  | "));
  if (columns.length > 0) tell(indent + aligned(columns.map(({ path }) => revealHidden(nameOf(path)))));
  for (const { text } of drawn.sort((a, b) => Number(a.isOdd) - Number(b.isOdd))) tell(text);
  tell(shared.length > 0 ? `Every call to ${title} also has:` : `These are calls to ${title}.`);
  for (const entry of shared) tell(entryLine(entry, "  ", true));
  for (const change of changes) showChange(change);
  if (scriptIdOf(call)) tell("A script asks for these calls.");
  for (const note of [...call.warnings, call.reason].filter(Boolean)) tell(note);
  const sources = describeSources(ungrantedSources);
  if (ungrantedSources.length > 0)
    tell(`This chat has read from ${sources}. Allowing the calls lets ${serverOf(call)} receive it.`);
  const marks = reviews.flatMap((it) => it.marks);
  for (const [source, ofSource] of Map.groupBy(marks, (mark) => mark.source)) {
    const texts = [...new Set(ofSource.map(({ text }) => visibleJson(text)))];
    const more = texts.length > MOST_MARKS ? `, and ${formatCount(texts.length - MOST_MARKS)} more` : "";
    tell(`  From ${describeSources([source])}: ${texts.slice(0, MOST_MARKS).join(", ")}${more}`);
  }
}
