import "./server-log.css";
import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { formatCount } from "../../../../shared/format.ts";
import type { LogEntry } from "../../../../shared/server.ts";
import { IconButton } from "../../../ui/button.tsx";
import { InlineError } from "../../../ui/callout.tsx";
import { CopyButton } from "../../../ui/copy-button.tsx";
import { Select } from "../../../ui/select.tsx";
import { Loading } from "../../../ui/states.tsx";
import { asPlainText, isMessage, LogLine } from "./log-line.tsx";
import { MOST_ENTRIES, useLog } from "./use-log.ts";

const NEAR_END_PX = 8;

const GROUPS: [string, string][] = [
  ["all", "Everything"],
  ["messages", "JSON-RPC"],
  ["log", "Log messages"],
  ["output", "Output"],
];

function groupOf(entry: LogEntry): "messages" | "log" | "output" {
  if (isMessage(entry)) return "messages";
  return entry.kind === "log" ? "log" : "output";
}

/** Stays at the newest entry until the person scrolls away or opens one. */
function Entries({ entries }: { entries: LogEntry[] }): ReactNode {
  const list = useRef<HTMLOListElement>(null);
  const follows = useRef(true);
  const newest = entries.at(-1);
  useLayoutEffect(() => {
    const box = list.current;
    if (newest && follows.current && !box?.querySelector("[aria-expanded=true]")) box?.scrollTo(0, box.scrollHeight);
  }, [newest]);
  return (
    <ol
      ref={list}
      className="plain-list inset log-entries"
      aria-label="Log entries"
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        follows.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      }}
    >
      {entries.map((entry) => (
        <LogLine key={entry.id} entry={entry} />
      ))}
    </ol>
  );
}

interface ServerLogProps {
  server: string;
  /** Shows only the messages of this call. */
  callId: string | null;
  onShowAll(): void;
}

export function ServerLog({ server, callId, onShowAll }: ServerLogProps): ReactNode {
  const { entries, error } = useLog(server);
  const [filter, setFilter] = useState("");
  const [kind, setKind] = useState("all");
  if (!entries) return error ? <InlineError error={error} /> : <Loading />;

  const wanted = filter.trim().toLowerCase();
  const inScope = callId ? entries.filter((entry) => entry.callId === callId) : entries;
  const shown = inScope.filter(
    (entry) =>
      (kind === "all" || kind === groupOf(entry)) &&
      (!wanted || `${entry.method ?? ""} ${entry.text}`.toLowerCase().includes(wanted)),
  );

  function whyEmpty(): string {
    if (inScope.length > 0) return "No entry matches.";
    return callId ? "This call's messages are no longer in the log." : "Nothing has been logged yet.";
  }

  return (
    <>
      <div className="row log-filters">
        <input
          type="search"
          className="input"
          aria-label="Filter the log"
          placeholder="Filter"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
        {callId && (
          <span className="chip">
            One call
            <IconButton icon={X} label="Show the whole log" onClick={onShowAll} />
          </span>
        )}
        <Select aria-label="Kind of entry" value={kind} options={GROUPS} onChange={setKind} />
        <CopyButton text={shown.map(asPlainText).join("\n")} label="Copy these entries" />
      </div>
      <InlineError error={error} />
      {shown.length > 0 ? <Entries entries={shown} /> : <p className="muted inset log-empty">{whyEmpty()}</p>}
      <p className="hint">
        {formatCount(shown.length)} of {formatCount(entries.length)} shown. Foyer keeps the latest{" "}
        {formatCount(MOST_ENTRIES)} until it quits, with known secrets masked.
      </p>
    </>
  );
}
