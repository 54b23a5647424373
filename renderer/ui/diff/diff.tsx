import "./diff.css";
import { UnfoldVertical } from "lucide-react";
import { type ComponentType, createContext, type ReactNode, use, useMemo, useState } from "react";
import { formatCount, plural } from "../../../shared/format.ts";
import { positioned } from "../positioned.ts";
import { VisibleText } from "../visible-text.tsx";
import { type DiffLine, diffLines, type Piece } from "./lines.ts";
import { patchLines } from "./patch.ts";

const CONTEXT_LINES = 3;
const CONTEXT_CHARACTERS = 160;
// More at once would freeze the window.
const LINES_IN_PORTION = 500;
const CHARACTERS_IN_PORTION = 20_000;

type TextComponent = ComponentType<{ text: string }>;
const DrawText = createContext<TextComponent>(VisibleText);

/** Moves a cut that would fall inside a surrogate pair. */
function cutAt(text: string, position: number): number {
  return (text.codePointAt(position - 1) ?? 0) > 0xffff ? position + 1 : position;
}

/** Of a long stretch inside a line. What is unchanged keeps its two ends, and what is changed comes in portions. */
function LongPiece({ text, isChanged }: Piece): ReactNode {
  const Text = use(DrawText);
  const [head, setHead] = useState(isChanged ? CHARACTERS_IN_PORTION : CONTEXT_CHARACTERS);
  const [start, end] = [cutAt(text, head), cutAt(text, text.length - CONTEXT_CHARACTERS)];
  if (end - start < CONTEXT_CHARACTERS) return <Text text={text} />;
  return (
    <>
      <Text text={text.slice(0, start)} />
      <button
        type="button"
        className="diff-fold"
        data-inline
        data-rest={isChanged || undefined}
        onClick={() => setHead(head + CHARACTERS_IN_PORTION)}
      >
        Show {plural(end - start, isChanged ? "more character" : "unchanged character")}
      </button>
      <Text text={text.slice(end)} />
    </>
  );
}

/** The style sheet draws the dots and arrows, so that they are not copied. */
function Blanks({ text }: { text: string }): ReactNode {
  return positioned(text.match(/ +|\t/g) ?? []).map(([key, blank]) => (
    <span key={key} className={blank === "\t" ? "diff-tab" : "diff-spaces"}>
      {blank}
    </span>
  ));
}

function Line({ kind, pieces, isFinalBreak }: DiffLine): ReactNode {
  const Mark = kind === "added" ? "ins" : "del";
  return (
    <div className="diff-row" data-kind={kind} data-whole={pieces.every((it) => it.isChanged) || undefined}>
      {isFinalBreak && <Mark className="diff-note">Line break at the end</Mark>}
      {positioned(pieces).map(([key, piece]) =>
        piece.isChanged ? (
          <Mark key={key}>{/^[ \t]{1,200}$/.test(piece.text) ? <Blanks {...piece} /> : <LongPiece {...piece} />}</Mark>
        ) : (
          <LongPiece key={key} {...piece} />
        ),
      )}
    </div>
  );
}

/** A line, or the start of a stretch of `folded` lines. */
interface Row {
  index: number;
  folded?: number;
}

function rowsOf(lines: DiffLine[], opened: number[]): Row[] {
  const rows: Row[] = [];
  for (let index = 0; index < lines.length; ) {
    let end = index;
    while (lines[end]?.kind === "same") end++;
    const [from, to] = [index === 0 ? 0 : index + CONTEXT_LINES, end === lines.length ? end : end - CONTEXT_LINES];
    const folds = to - from > CONTEXT_LINES && !opened.includes(from);
    for (const stop = Math.max(end, index + 1); index < stop; index++) {
      if (!folds || index < from || index >= to) rows.push({ index });
      else if (index === from) rows.push({ index, folded: to - from });
    }
  }
  return rows;
}

interface Drawing {
  /** Draws each stretch of text, and must keep hidden characters visible. */
  Text?: TextComponent;
}

function Lines({ lines, Text = VisibleText }: Drawing & { lines: DiffLine[] }): ReactNode {
  const [opened, setOpened] = useState<number[]>([]);
  const [limit, setLimit] = useState(LINES_IN_PORTION);
  const rows = useMemo(() => rowsOf(lines, opened), [lines, opened]);
  const next = rows[limit];
  return (
    <div className="inset text-diff mono" dir="ltr">
      <DrawText value={Text}>
        {lines.every(({ kind }) => kind === "same") && <div className="diff-row diff-note">No difference</div>}
        {rows.slice(0, limit).map(({ index, folded }) =>
          folded ? (
            <button key={index} type="button" className="diff-fold" onClick={() => setOpened([...opened, index])}>
              <UnfoldVertical /> Show {plural(folded, "unchanged line")}
            </button>
          ) : (
            <Line key={index} {...(lines[index] as DiffLine)} />
          ),
        )}
      </DrawText>
      {next && (
        <button type="button" className="diff-fold" data-rest onClick={() => setLimit(limit + 4 * LINES_IN_PORTION)}>
          <UnfoldVertical /> Show more: {formatCount(lines.length - next.index)} of {formatCount(lines.length)} lines
          are left
        </button>
      )}
    </div>
  );
}

/** Two versions of a text, with the words that differ marked. Only what is unchanged is folded. */
export function TextDiff({ before, after, Text }: Drawing & { before: string; after: string }): ReactNode {
  return <Lines lines={useMemo(() => diffLines(before, after), [before, after])} Text={Text} />;
}

/** A unified patch, with the same marks. `isPatch` tells whether a text is one. */
export function PatchDiff({ patch, Text }: Drawing & { patch: string }): ReactNode {
  return <Lines lines={useMemo(() => patchLines(patch), [patch])} Text={Text} />;
}
