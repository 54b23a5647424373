import type { ReactNode } from "react";
import type { Tool } from "../../../shared/server.ts";

/** The words for each annotation, when it is true and when it is false. */
const WORDS: Record<string, [string, string]> = {
  readOnlyHint: ["read-only", "makes changes"],
  destructiveHint: ["may destroy data", "destroys nothing"],
  idempotentHint: ["safe to repeat", "not safe to repeat"],
  openWorldHint: ["reaches outside systems", "reaches no outside system"],
};

export function Claims({ tool: { annotations = {} } }: { tool: Tool }): ReactNode {
  const claims = Object.entries(WORDS).flatMap(([name, [yes, no]]) =>
    typeof annotations[name] === "boolean" ? [annotations[name] ? yes : no] : [],
  );
  if (claims.length === 0) return null;
  return (
    <p className="hint" title="Foyer cannot check a server's claims, and they allow nothing">
      The server claims: {claims.join(", ")}.
    </p>
  );
}
