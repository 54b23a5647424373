import "./script-line.css";
import { ChevronRight, CirclePause, Hand, SquareCode } from "lucide-react";
import { memo, type ReactNode, use, useEffect, useMemo, useState } from "react";
import { type Call, scriptIdOf } from "../../../../shared/call.ts";
import { formatCount, plural } from "../../../../shared/format.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { useConversation } from "../../../state/conversation.ts";
import { useLinkedCall } from "../../../state/linked-call.ts";
import { Button } from "../../../ui/button.tsx";
import { Callout } from "../../../ui/callout.tsx";
import { type Outcome, outcomeOf } from "../../../ui/calls/outcome.ts";
import { StoredContent } from "../../../ui/content/stored-content.tsx";
import { CodeBlock } from "../../../ui/markdown/code-block.tsx";
import { ProductionContext } from "../../../ui/server-name.tsx";
import { Spinner } from "../../../ui/states.tsx";
import { CallLine } from "./call-line.tsx";
import { Phrases } from "./fold-line.tsx";
import { summariseCalls } from "./fold-summary.ts";

const LATEST_CALLS = 5;
const CALLS_IN_PORTION = 100;
const CALLS_IN_GLIMPSE = 3;

const WAITING: Outcome = { label: "Waiting for you", icon: Hand, tone: "accent" };
const PAUSED: Outcome = { label: "Paused", icon: CirclePause, tone: "neutral" };

const NestedLine = memo(CallLine);

function isNotable({ status, finishedAt, proposedArguments, warnings }: Call): boolean {
  const wentOtherwise = finishedAt !== null && status !== "succeeded" && status !== "cancelled";
  return wentOtherwise || proposedArguments !== null || warnings.length > 0;
}

/** What follows is the account of its calls for the model, and the person has the calls themselves. */
function errorOf({ problem, status }: Call): string {
  return status === "failed" && problem
    ? revealHidden(problem.message.split(/\nIt made (?:no|[\d,]+) call/)[0] ?? "")
    : "";
}

/** An error that is only that of the call above it needs no more than its line. */
function glimpseOf(error: string, last: Call | undefined): string {
  const [, cause = error, place = ""] = /^(.*)\n(At line .*)$/s.exec(error) ?? [];
  const isRepeated = place && last?.problem && cause.replace(/\s+/g, " ").includes(last.problem.message);
  return isRepeated ? place : [cause.slice(0, 300), place].filter(Boolean).join(" · ");
}

/** The latest, where a loop is at work, and the one that a link leads to. */
function MadeCalls({ calls, soughtId }: { calls: Call[]; soughtId: string | null }): ReactNode {
  const [limit, setLimit] = useState(LATEST_CALLS);
  const earlier = calls.length - limit > 1 ? calls.length - limit : 0;
  return (
    <div>
      {earlier > 0 && (
        <Button variant="quiet" className="script-earlier" onClick={() => setLimit(limit + CALLS_IN_PORTION)}>
          {earlier > CALLS_IN_PORTION
            ? `Show ${CALLS_IN_PORTION} of ${formatCount(earlier)} earlier calls`
            : `Show ${earlier} earlier calls`}
        </Button>
      )}
      {calls
        .filter(({ id }, index) => index >= earlier || id === soughtId)
        .map((call) => (
          <NestedLine key={call.id} call={call} startsOpen={call.id === soughtId} />
        ))}
    </div>
  );
}

/** A script, with the calls that it has made. It opens by itself from when it asks until it ends. */
export function ScriptLine({ script }: { script: Call }): ReactNode {
  const { id, status, result, finishedAt } = script;
  const all = useConversation((state) => state.transcript?.calls);
  const isChatRunning = useConversation((state) => state.transcript?.chat.status === "running");
  const production = use(ProductionContext);
  const calls = useMemo(() => Object.values(all ?? {}).filter((call) => scriptIdOf(call) === id), [all, id]);
  const phrases = useMemo(() => {
    const succeeded = calls.filter((call) => call.status === "succeeded");
    return summariseCalls(succeeded, production);
  }, [calls, production]);

  const [chosen, setChosen] = useState<boolean>();
  const [soughtId, setSoughtId] = useState<string | null>(null);
  const linkedId = useLinkedCall(({ callId }) =>
    callId === id || calls.some((it) => it.id === callId) ? callId : null,
  );
  useEffect(() => {
    if (!linkedId) return;
    setChosen(true);
    if (linkedId === id) return;
    setSoughtId(linkedId);
    useLinkedCall.setState({ callId: id });
  }, [linkedId, id]);

  const isWaiting = calls.some((call) => call.status === "awaiting_approval");
  const isOpen = chosen ?? (!finishedAt && (isWaiting || calls.some((call) => call.decidedBy === "person")));
  const isWorking = !finishedAt && !isWaiting && isChatRunning;
  const outcome = finishedAt || isWorking ? outcomeOf(script) : isWaiting ? WAITING : PAUSED;
  const isQuiet = isWorking || status === "succeeded";
  const Icon = status === "succeeded" ? SquareCode : outcome.icon;
  const error = errorOf(script);
  const notable = calls.filter(isNotable);
  return (
    <div className="step script">
      <button type="button" className="step-line fold-line" aria-expanded={isOpen} onClick={() => setChosen(!isOpen)}>
        <span className="row toned" data-tone={isQuiet ? "neutral" : outcome.tone}>
          {isWorking ? <Spinner /> : <Icon />}
        </span>
        <span className="call-name">Script</span>
        {phrases.length > 0 && <Phrases phrases={phrases} />}
        {calls.length > 0 && <span className="hint">{plural(calls.length, "call")}</span>}
        <span className={isQuiet ? "visually-hidden" : "badge"} data-tone={outcome.tone}>
          {outcome.label}
        </span>
        <ChevronRight className="chevron" />
      </button>
      {isOpen ? (
        <div className="step-body stack">
          <CodeBlock
            code={revealHidden(String(script.arguments.code ?? "")).trimEnd()}
            info="javascript"
            isOpen={false}
          />
          {calls.length > 0 && <MadeCalls calls={calls} soughtId={soughtId} />}
          {error && <Callout tone="danger">{error}</Callout>}
          {result && (
            <div className="captioned">
              <p className="section-title">{error ? "Log" : "Result"}</p>
              <StoredContent reference={result} name={script.tool} />
            </div>
          )}
        </div>
      ) : (
        (error || notable.length > 0) && (
          <div className="step-body">
            {notable.slice(-CALLS_IN_GLIMPSE).map((call) => (
              <NestedLine key={call.id} call={call} startsOpen={false} />
            ))}
            {notable.length > CALLS_IN_GLIMPSE && (
              <p className="hint">
                And {formatCount(notable.length - CALLS_IN_GLIMPSE)} more that did not go as written
              </p>
            )}
            {error && <p className="hint call-reason">{glimpseOf(error, notable.at(-1))}</p>}
          </div>
        )
      )}
    </div>
  );
}
