import { CheckCheck, ChevronRight } from "lucide-react";
import { type ReactNode, use, useMemo } from "react";
import { formatCount, plural } from "../../../../shared/format.ts";
import { Button } from "../../../ui/button.tsx";
import { positioned } from "../../../ui/positioned.ts";
import { ProductionContext, ServerName } from "../../../ui/server-name.tsx";
import { type Phrase, summariseCalls } from "./fold-summary.ts";
import type { Fold } from "./folds.ts";
import { showLines } from "./use-folds.ts";

const LINES_IN_PORTION = 100;

export function Phrases({ phrases }: { phrases: Phrase[] }): ReactNode {
  return (
    <span className="fold-words">
      {positioned(phrases).map(([position, { text, isRead, production }]) => (
        <span key={position}>
          {position > 0 && ", "}
          <span className={production ? "production" : undefined} data-read={isRead}>
            <bdi>{text}</bdi>
            {production && " on "}
            {production && <ServerName name={production} />}
          </span>
        </span>
      ))}
    </span>
  );
}

/** It wraps where other lines are cut short, so that no change goes unsaid. */
export function FoldLine({ fold }: { fold: Fold }): ReactNode {
  const production = use(ProductionContext);
  const phrases = useMemo(() => summariseCalls(fold.calls, production), [fold.calls, production]);
  const count = plural(fold.calls.length, "call");
  const isOpen = fold.shown > 0;
  return (
    <button
      type="button"
      className="step-line fold-line"
      aria-expanded={isOpen}
      onClick={() => showLines(fold, isOpen ? 0 : LINES_IN_PORTION)}
    >
      <CheckCheck />
      <Phrases phrases={phrases} />
      <span className={phrases.length > 1 || fold.isPartial ? "hint" : "visually-hidden"}>
        {fold.isPartial ? `the last ${count}` : count}
      </span>
      <ChevronRight className="chevron" />
    </button>
  );
}

/** Under the last line that an open fold shows. */
export function RestOfFold({ fold }: { fold: Fold }): ReactNode {
  const { shown, keys } = fold;
  function showMore(button: HTMLElement): void {
    // The button goes, and Tab should lead on to the first new line.
    button.closest(".message-line")?.querySelector<HTMLElement>(".step-line")?.focus();
    showLines(fold, shown + 3 * LINES_IN_PORTION);
  }
  if (shown >= keys.length) return null;
  return (
    <div className="row portion-footer">
      <Button onClick={({ currentTarget }) => showMore(currentTarget)}>Show more</Button>
      <span className="hint">
        {formatCount(shown)} of {formatCount(keys.length)}
      </span>
    </div>
  );
}
