import { useMemo, useState } from "react";
import { type ArgumentsDraft, draftToJson } from "../../../../shared/arguments-draft.ts";
import { batchOf, FEWEST_ROWS, leadOf, questionsOf } from "../../../../shared/batch/batch.ts";
import { isLeftOut } from "../../../../shared/batch/drafts.ts";
import { type Layout, layoutOf } from "../../../../shared/batch/layout.ts";
import { type Oddity, odditiesOf } from "../../../../shared/batch/oddities.ts";
import type { CallDraft, CallReview } from "../../../../shared/call.ts";
import { isJsonObject, type JsonObject, parseJson } from "../../../../shared/json.ts";
import type { Reviewed } from "../use-reviews.ts";
import { comparedIn } from "./values.tsx";

export interface Row {
  id: string;
  /** Its place in the layout, which is its place among the calls as they came. */
  index: number;
  review: CallReview;
  /** What allowing it sends. Null while its edit cannot be read. */
  values: JsonObject | null;
  oddities: Oddity[];
}

export interface Table {
  key: string;
  lead: CallReview;
  layout: Layout;
  /** Those that stood out when the table appeared come first. */
  rows: Row[];
}

/** A table keeps the rows that were decided in its layout, so that deciding one moves and renumbers nothing else. */
interface Memory {
  indexes: Map<string, number>;
  values: JsonObject[];
  drawn?: { layout: Layout; oddities: Oddity[][] };
  first?: Set<string>;
}

const edits = new WeakMap<ArgumentsDraft, JsonObject | null>();

/** From the keystrokes themselves, since a review follows them only after a pause. */
function editedValues(edit: ArgumentsDraft): JsonObject | null {
  if (!edits.has(edit)) {
    try {
      const values = parseJson(draftToJson(edit));
      edits.set(edit, isJsonObject(values) ? values : null);
    } catch {
      edits.set(edit, null);
    }
  }
  return edits.get(edit) ?? null;
}

function tableOf(key: string, reviews: CallReview[], drafts: Record<string, CallDraft>, memory: Memory): Table[] {
  const lead = leadOf(reviews);
  if (!lead) return [];
  const placed = reviews.map((review) => {
    const { id } = review.call;
    const edit = drafts[id]?.edit;
    const values = edit ? editedValues(edit) : review.call.arguments;
    const index = memory.indexes.get(id) ?? memory.indexes.size;
    const shown = values ?? memory.values[index] ?? review.call.arguments;
    if (memory.values[index] !== shown) memory.drawn = undefined;
    memory.indexes.set(id, index);
    memory.values[index] = shown;
    return { id, index, review, values };
  });
  if (!memory.drawn) {
    const layout = layoutOf(memory.values, new Set(memory.values.flatMap(comparedIn)));
    memory.drawn = { layout, oddities: odditiesOf(memory.values, layout.fields) };
  }
  const { layout, oddities } = memory.drawn;
  const rows = placed.map((row) => {
    const [own = [], questions] = [oddities[row.index], questionsOf(row.review, lead)];
    return { ...row, oddities: questions.length > 0 ? [...own, ...questions] : own };
  });
  memory.first ??= new Set(rows.filter((row) => row.oddities.length > 0).map(({ id }) => id));
  const { first } = memory;
  rows.sort((a, b) => Number(first.has(b.id)) - Number(first.has(a.id)) || a.index - b.index);
  return [{ key, lead, layout, rows }];
}

export interface Arranged {
  singles: Reviewed[];
  tables: Table[];
}

export function useTables(cards: Reviewed[], drafts: Record<string, CallDraft>): Arranged {
  const [memories] = useState(() => new Map<string, Memory>());
  const batches = useMemo(
    () =>
      Map.groupBy(
        cards.flatMap(({ review }) => review ?? []),
        batchOf,
      ),
    [cards],
  );
  return useMemo(() => {
    for (const key of memories.keys()) if (!batches.has(key)) memories.delete(key);
    const tables = [...batches].flatMap(([key, reviews]) => {
      const wasTable = reviews.length > 1 && reviews.some(({ call }) => drafts[call.id]?.isLeftOut !== undefined);
      if (reviews.length < FEWEST_ROWS && !memories.has(key) && !wasTable) return [];
      const memory = memories.get(key) ?? { indexes: new Map(), values: [] };
      memories.set(key, memory);
      return tableOf(key, reviews, drafts, memory);
    });
    const inTables = new Set(tables.flatMap(({ rows }) => rows.map(({ id }) => id)));
    return { singles: cards.filter(({ call }) => !inTables.has(call.id)), tables };
  }, [cards, batches, drafts, memories]);
}

/** What the pinned button does with a row: allows it, denies it, or else leaves it waiting for one of two reasons. */
export type RowState = "chosen" | "left out" | "late" | "unfinished";

export function stateOf({ id, values }: Row, drafts: Record<string, CallDraft>, late: ReadonlySet<string>): RowState {
  if (isLeftOut(drafts[id])) return "left out";
  return late.has(id) ? "late" : values ? "chosen" : "unfinished";
}
