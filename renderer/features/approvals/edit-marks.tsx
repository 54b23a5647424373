import type { ReactNode } from "react";
import type { Mark } from "../../../shared/trust.ts";
import { MarkedText, Marks } from "../../ui/arguments/marked-text.tsx";

/** An input cannot mark its own text, so what an edit still takes from other sources is listed below it. */
export function EditMarks({ marks }: { marks: Mark[] }): ReactNode {
  if (marks.length === 0) return null;
  return (
    <div className="row approval-marks">
      <span className="hint">From other sources:</span>
      <Marks value={marks}>
        {[...new Set(marks.map(({ text }) => text))].map((text) => (
          <span key={text} className="value-text">
            <MarkedText text={text} />
          </span>
        ))}
      </Marks>
    </div>
  );
}
