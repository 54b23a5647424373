import "./search.css";
import type { ReactNode } from "react";
import type { Snippet } from "../../../../shared/search.ts";

export function SnippetText({ snippet: { before, match, after } }: { snippet: Snippet }): ReactNode {
  return (
    <span className="snippet" dir="auto">
      {before}
      <mark>{match}</mark>
      {after}
    </span>
  );
}
