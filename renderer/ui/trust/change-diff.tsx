import "./changes.css";
import { type ReactNode, useMemo, useState } from "react";
import { changeLines } from "../../../shared/change-lines.ts";
import { plural } from "../../../shared/format.ts";
import type { Change } from "../../../shared/trust.ts";
import { positioned } from "../positioned.ts";
import { VisibleText } from "../visible-text.tsx";

const CONTEXT_LINES = 3;
const ELEMENTS = { same: "span", added: "ins", removed: "del" } as const;

/** Every changed line in full. Only unchanged lines are folded, away from any change. */
export function ChangeDiff({ change }: { change: Change }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const lines = useMemo(() => changeLines(change), [change]);
  const isNearChange = (index: number): boolean =>
    lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some(({ kind }) => kind !== "same");
  const shown = positioned(lines).filter(([index]) => showsAll || isNearChange(index));
  return (
    <div className="inset diff mono">
      {shown.map(([index, { kind, text }], position) => {
        const Line = ELEMENTS[kind];
        const followsGap = index > (shown[position - 1]?.[0] ?? -1) + 1;
        return (
          <div key={index}>
            {followsGap && <span className="diff-line muted">⋯</span>}
            <Line className="diff-line">
              <VisibleText text={text} />
            </Line>
          </div>
        );
      })}
      {shown.length < lines.length && (
        <button type="button" className="diff-gap" onClick={() => setShowsAll(true)}>
          Show {plural(lines.length - shown.length, "unchanged line")}
        </button>
      )}
    </div>
  );
}
