import type { ReactNode } from "react";
import { revealHidden, splitHidden } from "../../shared/hidden-characters.ts";
import { positioned } from "./positioned.ts";

const MOST_MARKS = 2_000;

/** Text in which nothing can hide: invisible and direction-changing characters appear as their code points. */
export function VisibleText({ text }: { text: string }): ReactNode {
  const segments = splitHidden(text);
  // An element for each of a million hidden characters would freeze the window.
  if (segments.length > MOST_MARKS) return revealHidden(text);
  return positioned(segments).map(([key, segment]) =>
    segment.hidden ? (
      <mark key={key} className="hidden-character" title="A character that is normally invisible">
        {segment.text}
      </mark>
    ) : (
      segment.text
    ),
  );
}

export function hasHidden(text: string): boolean {
  return revealHidden(text) !== text;
}
