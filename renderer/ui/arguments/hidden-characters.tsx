import type { ReactNode } from "react";
import { hasHidden, VisibleText } from "../visible-text.tsx";

/** An input cannot mark what was pasted into it, so such text is repeated below it. */
export function HiddenCharacters({ text }: { text: string }): ReactNode {
  if (!hasHidden(text)) return null;
  return (
    <p className="hint wrap">
      With hidden characters shown: <VisibleText text={text} />
    </p>
  );
}
