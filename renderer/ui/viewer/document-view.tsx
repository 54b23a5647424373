import type { Remote } from "comlink";
import { ChevronDown, ChevronUp } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { formatCount } from "../../../shared/format.ts";
import { useLoaded } from "../../bridge/use-loaded.ts";
import { Button, IconButton } from "../button.tsx";
import { InlineError } from "../callout.tsx";
import { isComposing } from "../keyboard.ts";
import { Loading } from "../states.tsx";
import { useDebounced } from "../use-debounced.ts";
import type { Layout, Reader } from "./reader.ts";
import { Scroller, useViewport } from "./scroller.tsx";
import type { ViewKind } from "./sheet.ts";

const VIEW_NAMES: Record<ViewKind, string> = { table: "Table", tree: "Tree", text: "Text" };
const TYPING_PAUSE_MS = 120;
const LONGEST_SEARCH = 1_000;

function tally(matches: Layout["matches"]): string {
  if (!matches) return "";
  return matches.count === 0 ? "No matches" : `${formatCount(matches.index + 1)} of ${formatCount(matches.count)}`;
}

export function DocumentView({ reader, views }: { reader: Remote<Reader>; views: ViewKind[] }): ReactNode {
  const [view, setView] = useState(views[0] ?? "text");
  const [typed, setTyped] = useState("");
  const words = useDebounced(typed, TYPING_PAUSE_MS);
  const [step, setStep] = useState(0);
  const [frame, { width, height }] = useViewport();
  const field = useRef<HTMLInputElement>(null);
  const layOut = useCallback(() => reader.layOut({ view, width, words, step }), [reader, view, width, words, step]);
  const loaded = useLoaded(width > 0 ? layOut : null);
  const layout = loaded.status === "ready" ? loaded.value : null;
  const hasMatches = Boolean(layout?.matches?.count);
  useEffect(() => field.current?.focus(), []);

  function stepWithEnter(event: KeyboardEvent): void {
    if (event.key === "Enter" && !isComposing(event) && typed === words) setStep(step + (event.shiftKey ? -1 : 1));
  }

  return (
    <>
      <div className="row viewer-bar">
        {views.length > 1 && (
          <fieldset className="row viewer-views" aria-label="Show as">
            {views.map((it) => (
              <Button
                key={it}
                variant="quiet"
                aria-pressed={it === view}
                onClick={() => {
                  setView(it);
                  setStep(0);
                }}
              >
                {VIEW_NAMES[it]}
              </Button>
            ))}
          </fieldset>
        )}
        <span className="hint truncate">{layout?.summary}</span>
        <span className="hint push viewer-tally" role="status">
          {layout && tally(layout.matches)}
        </span>
        <input
          ref={field}
          className="input"
          aria-label="Find"
          placeholder="Find"
          maxLength={LONGEST_SEARCH}
          value={typed}
          onKeyDown={stepWithEnter}
          onChange={({ target }) => {
            setTyped(target.value);
            setStep(0);
          }}
        />
        <IconButton icon={ChevronUp} label="Previous match" disabled={!hasMatches} onClick={() => setStep(step - 1)} />
        <IconButton icon={ChevronDown} label="Next match" disabled={!hasMatches} onClick={() => setStep(step + 1)} />
      </div>
      <div ref={frame} className="viewer-frame mono">
        {loaded.status === "failed" && <InlineError error={loaded.error} />}
        {loaded.status !== "failed" && layout?.view !== view && <Loading />}
        {layout?.view === view && <Scroller key={view} reader={reader} layout={layout} height={height} />}
      </div>
    </>
  );
}
