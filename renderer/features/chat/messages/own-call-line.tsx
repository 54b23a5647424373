import { BookOpen, Search, Table2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Call } from "../../../../shared/call.ts";
import { formatCount } from "../../../../shared/format.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { toDouble } from "../../../../shared/numbers.ts";
import { summarise } from "../../../ui/arguments/summary.ts";
import { Step } from "../../../ui/calls/step.tsx";
import { StoredContent } from "../../../ui/content/stored-content.tsx";
import { CodeBlock } from "../../../ui/markdown/code-block.tsx";

/** A failure keeps the usual line, which explains it. */
export function isOwnCall({ target, problem }: Call): boolean {
  return target.kind === "foyer" && !problem;
}

function wordsFor({ tool, finishedAt, arguments: { query, find, offset, sql } }: Call): string {
  const quoted = (value: unknown): string => `“${summarise({ value: String(value) })}”`;
  if (tool === "search_tools") return `Searched the tools for ${quoted(query)}`;
  if (tool === "query_results") return `${finishedAt ? "Queried" : "Querying"} results with ${quoted(sql)}`;
  if (find) return `Looked for ${quoted(find)} in a stored result`;
  if (query) return `Queried a stored result for ${quoted(query)}`;
  return `Read a stored result from ${offset ? `character ${formatCount(toDouble(offset))}` : "its start"}`;
}

/** A call that Foyer answers itself, without a server. */
export function OwnCallLine({ call }: { call: Call }): ReactNode {
  const isQuery = call.tool === "query_results";
  return (
    <div className="step">
      <Step
        line={
          <>
            {call.tool === "search_tools" ? <Search /> : isQuery ? <Table2 /> : <BookOpen />}
            <span className="truncate">{wordsFor(call)}</span>
          </>
        }
      >
        {isQuery && <CodeBlock code={revealHidden(String(call.arguments.sql))} info="sql" isOpen={false} />}
        {call.result && <StoredContent reference={call.result} name={call.tool} />}
      </Step>
    </div>
  );
}
