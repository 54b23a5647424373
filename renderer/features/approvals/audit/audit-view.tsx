import "./audit.css";
import { Download, ScrollText, SearchX } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { useEventCount } from "../../../bridge/events.ts";
import { request } from "../../../bridge/request.ts";
import { useLoaded } from "../../../bridge/use-loaded.ts";
import { Button } from "../../../ui/button.tsx";
import { InlineError } from "../../../ui/callout.tsx";
import { EmptyState, Loading } from "../../../ui/states.tsx";
import { reportFailure } from "../../../ui/toasts.tsx";
import { useDebounced } from "../../../ui/use-debounced.ts";
import { AuditRow } from "./audit-row.tsx";

const PAGE_SIZE = 50;
const PAUSE_MS = 150;
const CALL_EVENTS = ["call", "changed_elsewhere"] as const;

function Pages({ search }: { search: string }): ReactNode {
  // The last call of each newer page.
  const [cursors, setCursors] = useState<string[]>([]);
  const version = useDebounced(useEventCount(CALL_EVENTS), PAUSE_MS);
  const page = useLoaded(
    useCallback(async () => {
      const found = await request("audit.list", { search, before: cursors.at(-1), limit: PAGE_SIZE + 1 });
      return { newer: cursors, entries: found.slice(0, PAGE_SIZE), last: found[PAGE_SIZE] && found[PAGE_SIZE - 1] };
    }, [search, cursors, version]),
  );
  if (page.status === "loading") return <Loading />;
  if (page.status === "failed") return <InlineError error={page.error} />;
  const { newer, entries, last } = page.value;
  if (entries.length + newer.length === 0) {
    return search.trim() ? (
      <EmptyState icon={SearchX} title="No call matches">
        Every word must be in a call's server, tool, arguments, outcome, reason, project or flows.
      </EmptyState>
    ) : (
      <EmptyState icon={ScrollText} title="No calls yet">
        Every tool call is recorded here, with its arguments, its outcome and who or what decided it.
      </EmptyState>
    );
  }
  return (
    <div className="column stack">
      {(last || newer.length > 0) && (
        <div className="row audit-pages">
          <Button disabled={newer.length === 0} onClick={() => setCursors(newer.slice(0, -1))}>
            Newer
          </Button>
          <span className="hint">Page {newer.length + 1}</span>
          <Button disabled={!last} onClick={() => last && setCursors([...newer, last.id])}>
            Older
          </Button>
        </div>
      )}
      <ul className="plain-list" aria-label="Calls">
        {entries.map((entry) => (
          <AuditRow key={entry.id} entry={entry} />
        ))}
      </ul>
    </div>
  );
}

export function AuditView(): ReactNode {
  const [typed, setTyped] = useState("");
  const [savedTo, setSavedTo] = useState<string | null>(null);
  const search = useDebounced(typed, PAUSE_MS);
  return (
    <>
      <header className="view-header">
        <h1>Audit</h1>
        <input
          type="search"
          className="input push audit-search"
          aria-label="Search calls"
          placeholder="Search calls"
          maxLength={1_000}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button
          icon={Download}
          title="Save every matching call as JSON"
          onClick={() => request("audit.export", { search: typed }).then(setSavedTo, reportFailure)}
        >
          Export
        </Button>
      </header>
      <p className="hint audit-saved" role="status">
        {savedTo && `Saved to ${savedTo}`}
      </p>
      <div className="audit">
        <Pages key={search} search={search} />
      </div>
    </>
  );
}
