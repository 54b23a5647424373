import { ChevronRight, TriangleAlert } from "lucide-react";
import { type MouseEvent, memo, type ReactNode } from "react";
import { type Layout, nameOf } from "../../../../shared/batch/layout.ts";
import type { Oddity } from "../../../../shared/batch/oddities.ts";
import type { CallDraft, CallReview } from "../../../../shared/call.ts";
import type { FileWrite } from "../../../../shared/file-write.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { ArgumentList } from "../../../ui/arguments/argument-list.tsx";
import { Marks } from "../../../ui/arguments/marked-text.tsx";
import { ApprovalCard } from "../approval-card.tsx";
import { useFileWrite } from "../use-file-write.ts";
import type { RowState } from "./tables.ts";
import { Entries, LONGEST_COMPARED, Value } from "./values.tsx";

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

function fileRemark(file: FileWrite | null): string | false {
  if (file?.kind === "replace") return "Replaces a file. Open the row to compare";
  return file?.kind === "unknown" ? file.why : file?.kind === "append" && "Adds to the end of a file";
}

function remarksOf({ state, draft }: RowProps, uncompared: FileWrite | null): string[] {
  return [
    fileRemark(uncompared),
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
  const written = useFileWrite(review.call).file;
  const file = props.draft?.edit ? null : written;
  const text = file && String(review.call.arguments[file.argument]);
  const compared = file?.kind === "replace" && `${file.current}${text}`.length <= LONGEST_COMPARED ? file : null;
  const entries = (layout.below[index] ?? []).filter(({ path }) => path[0] !== compared?.argument);
  const below = (
    <Entries entries={entries} odd={odd} onOpen={open}>
      {compared && <ArgumentList isJudged values={{ [compared.argument]: text }} file={compared} />}
    </Entries>
  );
  const hasColumns = layout.columns.length > 0;
  const remarks = remarksOf(props, compared || isOpen ? null : file);
  const hasBelow = hasColumns && !isOpen && (entries.length > 0 || compared !== null);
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
        <td>{layout.fields.length === 0 && !compared ? <span className="muted">The same</span> : !isOpen && below}</td>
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
