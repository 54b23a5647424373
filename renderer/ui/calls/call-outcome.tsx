import { type Call, type CallProgress, type Decider, serverOf } from "../../../shared/call.ts";
import "./calls.css";
import { ArrowLeftRight, Box } from "lucide-react";
import type { ReactNode } from "react";
import { formatBytes, formatDuration } from "../../../shared/format.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { Button } from "../button.tsx";
import { Callout } from "../callout.tsx";
import { StoredContent } from "../content/stored-content.tsx";
import { CallFiles } from "../files/call-files.tsx";
import { HiddenNotice } from "../hidden-text.tsx";
import { TextInPortions } from "../portions.tsx";
import { useSlots } from "../slots.ts";
import { isOfSandbox, outcomeOf } from "./outcome.ts";

const DECIDERS: Record<Decider, string> = {
  person: "Decided by you",
  rule: "Decided by a rule",
  chat_grant: "Allowed for this chat",
  script_grant: "Allowed for the rest of the script",
  allow_flag: "Allowed on the command line",
  foyer: "Decided by Foyer",
};

export function CallProgressBar({ current }: { current: CallProgress | undefined }): ReactNode {
  if (!current) return null;
  const { progress, total, message } = current;
  const amount = total ? `${Math.min(100, Math.round((progress / total) * 100))}%` : progress > 0 && String(progress);
  return (
    <div className="row hint call-progress" aria-live="off">
      {total ? <progress aria-label="Progress" value={progress} max={total} /> : null}
      <span className="truncate">{[amount, message].filter(Boolean).join(" · ")}</span>
    </div>
  );
}

function Problem({ call }: { call: Call }): ReactNode {
  if (!call.problem) return null;
  const { label, icon, tone } = outcomeOf(call);
  const { kind, message } = call.problem;
  // The result below holds a tool's own account of its error.
  const text = kind === "tool_error" && call.result ? "The tool ran and reported that it failed." : message;
  return (
    <Callout tone={tone} icon={icon} title={label}>
      {text && (
        <p>
          {kind === "denied" && call.decidedBy === "person" && "Your note: "}
          <TextInPortions text={text} />
        </p>
      )}
      {call.status === "outcome_unknown" && (
        <p className="hint">Foyer never repeats such a call by itself. Check on the server whether it took effect.</p>
      )}
    </Callout>
  );
}

export function SandboxRefusal({ call }: { call: Call }): ReactNode {
  const { SandboxButton } = useSlots();
  const [warning, server] = [call.warnings.find(isOfSandbox), serverOf(call)];
  if (!warning || !server) return null;
  return (
    <Callout tone="warning" icon={Box} actions={!call.importedAt && <SandboxButton server={server} />}>
      {revealHidden(warning)}
    </Callout>
  );
}

function factsOf({ chatId, decidedBy, startedAt, finishedAt, result, status, importedAt }: Call): string {
  const hasDuration = startedAt !== null && finishedAt !== null && status !== "outcome_unknown";
  return [
    importedAt ? "Imported from a file, not run here" : chatId && decidedBy && DECIDERS[decidedBy],
    hasDuration && formatDuration(finishedAt - startedAt),
    result && formatBytes(result.bytes),
  ]
    .filter(Boolean)
    .join(" · ");
}

interface CallOutcomeProps {
  call: Call;
  /** Given when the server's log can show the call. */
  onShowMessages?(): void;
  /** More buttons, after that one. */
  children?: ReactNode;
}

export function CallOutcome({ call, onShowMessages, children }: CallOutcomeProps): ReactNode {
  const facts = factsOf(call);
  const warnings = call.warnings.filter((warning) => !isOfSandbox(warning));
  // The model is sent nothing of a result that a script asked for.
  const result = call.result && call.origin.kind === "script" ? { ...call.result, shortened: false } : call.result;
  return (
    <>
      <Problem call={call} />
      <SandboxRefusal call={call} />
      {warnings.length > 0 && <Callout tone="warning">{warnings.join("\n")}</Callout>}
      {call.result?.hasHidden && <HiddenNotice subject="This result" />}
      {result && (
        <div className="captioned">
          <p className="section-title">{call.problem?.exit ? "The server's last output" : "Result"}</p>
          <StoredContent key={result.id} reference={result} server={serverOf(call)} name={call.tool} />
        </div>
      )}
      {call.decidedBy === "rule" && call.status !== "denied" && <p className="hint">{revealHidden(call.reason)}</p>}
      {call.origin.kind === "person" && <CallFiles callId={call.id} />}
      <div className="row call-facts">
        {facts && <p className="hint">{facts}</p>}
        {onShowMessages && (
          <Button variant="quiet" className="call-messages" icon={ArrowLeftRight} onClick={onShowMessages}>
            Show messages
          </Button>
        )}
        {children}
      </div>
    </>
  );
}
