import { ChevronRight, TriangleAlert } from "lucide-react";
import { type MouseEvent, memo, type ReactNode } from "react";
import { type Layout, nameOf } from "../../../../shared/batch/layout.ts";
import type { Oddity } from "../../../../shared/batch/oddities.ts";
import type { CallDraft, CallReview } from "../../../../shared/call.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { Marks } from "../../../ui/arguments/marked-text.tsx";
import { ApprovalCard } from "../approval-card.tsx";
import type { RowState } from "./tables.ts";
import { Entries, Value } from "./values.tsx";

export interface RowActions {
  /** With `isRange`, every row since the one that was ticked last follows. */
  toggle(id: string, isRange: boolean): void;
  setOpen(id: string, isOpen: boolean): void;
}

interface RowProps {
  review: CallReview;
  index: number;
  layout: Layout;
  oddities: Oddity[];
  draft: CallDraft | undefined;
  state: RowState;
  isOpen: boolean;
  /** Only one row's controls are stops of the Tab key. */
  isActive: boolean;
  actions: RowActions;
}

function remarksOf({ state, draft }: RowProps): string[] {
  return [
    state === "late" && "Came or changed after the others. It waits until you tick it",
    state === "unfinished" ? "Your edit is unfinished, so it waits" : draft?.edit && "Edited",
    draft?.note && `Note: ${draft.note}`,
  ].filter((it) => typeof it === "string" && it !== "") as string[];
}

export const RowCells = memo(function RowCells(props: RowProps): ReactNode {
  const { review, index, layout, oddities, state, isOpen, isActive, actions } = props;
  const { id } = review.call;
  const number = index + 1;
  const odd = new Set(oddities.flatMap(({ path }) => (path ? nameOf(path) : [])));
  const open = (): void => actions.setOpen(id, true);
  const below = <Entries entries={layout.below[index] ?? []} odd={odd} onOpen={open} />;
  const hasColumns = layout.columns.length > 0;
  const remarks = remarksOf(props);
  const hasBelow = hasColumns && !isOpen && Boolean(layout.below[index]?.length);
  const hasNotes = oddities.length + remarks.length > 0;
  const notesId = `notes-${id}`;
  return (
    <Marks value={review.marks}>
      <td className="batch-tick">
        <label>
          <input
            type="checkbox"
            data-control="tick"
            aria-label={`Row ${number}`}
            aria-describedby={hasNotes ? notesId : undefined}
            tabIndex={isActive ? 0 : -1}
            checked={state === "chosen" || state === "unfinished"}
            onChange={({ nativeEvent }) => actions.toggle(id, (nativeEvent as unknown as MouseEvent).shiftKey === true)}
          />
          <span aria-hidden>{number}</span>
        </label>
      </td>
      {layout.columns.map(({ path, values }) => {
        const [name, value] = [nameOf(path), values.get(index)];
        return (
          <td key={name} data-odd={odd.has(name) || undefined}>
            {value === undefined ? (
              <span className="muted" role="img" aria-label="Not given">
                —
              </span>
            ) : (
              <Value path={path} value={value} room="cell" onOpen={open} />
            )}
          </td>
        );
      })}
      {!hasColumns && (
        <td>{layout.fields.length === 0 ? <span className="muted">The same</span> : !isOpen && below}</td>
      )}
      <td className="batch-open">
        <button
          type="button"
          data-control="open"
          aria-label={`Open row ${number}`}
          aria-expanded={isOpen}
          tabIndex={isActive ? 0 : -1}
          onClick={() => actions.setOpen(id, !isOpen)}
        >
          <ChevronRight className="chevron" />
        </button>
      </td>
      {(hasNotes || hasBelow) && (
        <td className="batch-below">
          {hasNotes && (
            <p id={notesId} className="batch-notes">
              {oddities.length > 0 && (
                <strong>
                  <TriangleAlert /> {revealHidden(oddities.map(({ words }) => words).join(" · "))}
                </strong>
              )}
              {remarks.length > 0 && <span>{revealHidden(remarks.join(" · "))}</span>}
            </p>
          )}
          {hasBelow && below}
        </td>
      )}
      {isOpen && (
        <td className="batch-card">
          <ApprovalCard call={review.call} review={review} />
        </td>
      )}
    </Marks>
  );
});
