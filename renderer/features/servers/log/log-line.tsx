import { applyEdits, format } from "jsonc-parser";
import { ArrowDownLeft, ArrowUpRight, Info, type LucideIcon, ScrollText, Terminal } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { formatDuration } from "../../../../shared/format.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import type { LogEntry } from "../../../../shared/server.ts";
import type { Tone } from "../../../ui/callout.tsx";
import { CopyButton } from "../../../ui/copy-button.tsx";
import { StatusMark } from "../../../ui/states.tsx";
import { VisibleText } from "../../../ui/visible-text.tsx";

const PREVIEW_LENGTH = 240;
const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

const KINDS: Record<LogEntry["kind"], { label: string; icon: LucideIcon; tone: Tone }> = {
  sent: { label: "Sent", icon: ArrowUpRight, tone: "accent" },
  received: { label: "Received", icon: ArrowDownLeft, tone: "success" },
  stderr: { label: "stderr", icon: Terminal, tone: "neutral" },
  stdout: { label: "stdout", icon: Terminal, tone: "warning" },
  log: { label: "Log message", icon: ScrollText, tone: "neutral" },
  foyer: { label: "Foyer", icon: Info, tone: "neutral" },
};

export function isMessage({ kind }: LogEntry): boolean {
  return kind === "sent" || kind === "received";
}

export function asPlainText({ time, kind, ms, text }: LogEntry): string {
  return `${new Date(time).toISOString()} ${kind}${ms === undefined ? "" : ` (${formatDuration(ms)})`} ${text}`;
}

/** Indents without parsing, so that large numbers stay exact and a message that was cut still shows. */
function indented(json: string): string {
  return applyEdits(json, format(json, undefined, { insertSpaces: true, tabSize: 2 }));
}

export const LogLine = memo(function LogLine({ entry }: { entry: LogEntry }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { time, kind, method, ms, text } = entry;
  return (
    <li>
      <button type="button" className="row mono log-line" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <time className="muted">{CLOCK.format(time)}</time>
        <StatusMark {...KINDS[kind]} />
        {method && <strong className="truncate">{revealHidden(method)}</strong>}
        <span className={isMessage(entry) ? "truncate muted" : "truncate"}>
          {revealHidden(text.slice(0, PREVIEW_LENGTH))}
        </span>
        {ms !== undefined && <span className="push log-timing">{formatDuration(ms)}</span>}
      </button>
      {isOpen && (
        <div className="log-entry">
          <pre className="wrap">
            <VisibleText text={isMessage(entry) ? indented(text) : text} />
          </pre>
          <CopyButton text={text} label="Copy this entry" />
        </div>
      )}
    </li>
  );
});
