import type { ReactNode } from "react";
import { hidesText } from "../../shared/hidden-characters.ts";
import type { Tool } from "../../shared/server.ts";
import { Callout } from "./callout.tsx";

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
