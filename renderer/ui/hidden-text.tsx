import type { ReactNode } from "react";
import { hidesText } from "../../shared/hidden-characters.ts";
import type { Tool } from "../../shared/server.ts";
import { Callout } from "./callout.tsx";
import { hasHidden, VisibleText } from "./visible-text.tsx";

/** In its description, or in that of an argument. */
export function toolHidesText(tool: Tool): boolean {
  return hidesText(tool.description) || hidesText(JSON.stringify(tool.inputSchema));
}

export function HiddenBadge(): ReactNode {
  return (
    <span className="badge" data-tone="warning">
      Hidden characters
    </span>
  );
}

export function HiddenNotice({ subject = "This" }: { subject?: string }): ReactNode {
  return (
    <Callout tone="warning">
      {subject} holds hidden characters, which can carry instructions that you do not see. The model is not sent them.
    </Callout>
  );
}

/** An input cannot mark what was pasted into it, so such text is repeated below it. */
export function HiddenCharacters({ text }: { text: string }): ReactNode {
  if (!hasHidden(text)) return null;
  return (
    <p className="hint wrap">
      With hidden characters shown: <VisibleText text={text} />
    </p>
  );
}
