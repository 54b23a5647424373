import type { Remote } from "comlink";
import { Play, Square } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useId, useRef, useState } from "react";
import type { ContentOrigin } from "../../../shared/content.ts";
import { messageOf } from "../../../shared/errors.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { request } from "../../bridge/request.ts";
import { useLoaded } from "../../bridge/use-loaded.ts";
import { Button } from "../button.tsx";
import { InlineError } from "../callout.tsx";
import { isComposing, isPressed, shortcutLabel } from "../keyboard.ts";
import { reportFailure } from "../toasts.tsx";
import type { Reader } from "./reader.ts";

export const RUN_SHORTCUT = "Mod+Enter";
const FIRST_SQL = "SELECT * FROM result LIMIT 100";

export interface Query {
  sql: string;
  setSql(sql: string): void;
  isRunning: boolean;
  error: string | null;
  /** The last run ended on Stop. */
  isStopped: boolean;
  run(): Promise<void>;
  stop(): void;
}

/** The result is `result`, its text is `lines`, and any other result of its chat is its id in double quotes. */
async function tablesIn(sql: string, id: string, chatId: string | null): Promise<Record<string, string>> {
  const tables: Record<string, string> = { result: id, ...(/\blines\b/i.test(sql) && { lines: `${id}:lines` }) };
  for (const [, other = ""] of sql.matchAll(/(?:\b(?:from|join)|,)\s*"([\da-f]{16})"/gi)) {
    // One that is no result may be a column's name, and otherwise DuckDB says that there is no such table.
    if ((await request("content.origin", { id: other }))?.chatId === chatId) tables[other] = other;
  }
  return tables;
}

/** It outlives the box, so that a query is still there after a look at another view. Closing the viewer stops it. */
export function useQuery(reader: Remote<Reader>, { id, chatId }: ContentOrigin, onAnswer: () => void): Query {
  const [sql, setSql] = useState(FIRST_SQL);
  const [state, setState] = useState<"idle" | "running" | "stopped" | { error: string }>("idle");
  const running = useRef<string | null>(null);
  const cancel = useCallback(() => {
    if (running.current) request("sql.cancel", { queryId: running.current }).catch(reportFailure);
    running.current = null;
  }, []);
  useEffect(() => cancel, [cancel]);

  async function run(): Promise<void> {
    if (running.current || !sql.trim()) return;
    const queryId = crypto.randomUUID();
    running.current = queryId;
    setState("running");
    try {
      const tables = await tablesIn(sql, id, chatId);
      if (running.current !== queryId) return;
      const answer = await request("sql.query", { queryId, chatId, sql, tables });
      if (running.current !== queryId) return;
      await reader.takeAnswer(answer);
      onAnswer();
      if (running.current === queryId) setState("idle");
    } catch (error) {
      if (running.current === queryId) setState({ error: messageOf(error) });
    } finally {
      if (running.current === queryId) running.current = null;
    }
  }

  function stop(): void {
    cancel();
    setState("stopped");
  }

  const error = typeof state === "object" ? state.error : null;
  return { sql, setSql, isRunning: state === "running", isStopped: state === "stopped", error, run, stop };
}

export function SqlBox({ reader, query }: { reader: Remote<Reader>; query: Query }): ReactNode {
  const { sql, setSql, isRunning, isStopped, error, run, stop } = query;
  const notesId = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  const columns = useLoaded(useCallback(() => reader.sqlColumns(), [reader]));
  const listed = columns.status === "ready" ? columns.value.map(({ name, type }) => `${name} ${type}`).join(", ") : "…";
  const schema = revealHidden(`result (${listed})`);
  useEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, []);

  function runWithKeys(event: KeyboardEvent): void {
    if (!isPressed(RUN_SHORTCUT, event) || isComposing(event)) return;
    event.preventDefault();
    void run();
  }

  return (
    <div className="viewer-sql">
      <textarea
        ref={field}
        className="input mono"
        aria-label="SQL"
        aria-describedby={notesId}
        aria-invalid={error !== null}
        spellCheck={false}
        value={sql}
        onChange={({ target }) => setSql(target.value)}
        onKeyDown={runWithKeys}
      />
      <Button
        variant={isRunning ? "plain" : "primary"}
        icon={isRunning ? Square : Play}
        title={shortcutLabel(isRunning ? "Escape" : RUN_SHORTCUT)}
        disabled={!isRunning && !sql.trim()}
        onClick={isRunning ? stop : run}
      >
        {isRunning ? "Stop" : "Run"}
      </Button>
      <div id={notesId} className="viewer-sql-notes" tabIndex={error ? 0 : undefined}>
        {/* An error lists the columns itself. */}
        {error ? (
          <InlineError error={error} />
        ) : (
          <p className="hint mono" title={schema}>
            {schema}
          </p>
        )}
      </div>
      <span className="hint" role="status">
        {isRunning ? "Running…" : isStopped && "Stopped"}
      </span>
    </div>
  );
}
