import "./calls.css";
import { ChevronRight, Image } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Call } from "../../shared/call.ts";
import { revealHidden } from "../../shared/hidden-characters.ts";
import { ArgumentList } from "../arguments/argument-list.tsx";
import { summarise } from "../arguments/summary.ts";
import { plural } from "../ui/format.ts";
import { Spinner } from "../ui/states.tsx";
import { CallView } from "../views/call-view.tsx";
import { CallOutcome, CallProgressBar } from "./call-result.tsx";
import { outcomeOf } from "./outcome.ts";

function CallDetails({ call }: { call: Call }): ReactNode {
  return (
    <div className="step-body stack">
      <div className="captioned">
        {Object.keys(call.arguments).length > 0 && (
          <p className="section-title">{call.proposedArguments ? "Arguments, as you edited them" : "Arguments"}</p>
        )}
        <ArgumentList values={call.arguments} />
      </div>
      {call.proposedArguments && (
        <div className="captioned">
          <p className="section-title">What the model had asked for</p>
          <ArgumentList values={call.proposedArguments} />
        </div>
      )}
      <CallOutcome call={call} />
    </div>
  );
}

/** One quiet line that expands. Only an outcome that needs attention gets words and colour. */
export function CallLine({ call }: { call: Call }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { label, icon: Icon, tone } = outcomeOf(call);
  const isWorking = call.status === "running" || call.status === "in_task";
  const isQuiet = isWorking || call.status === "succeeded";
  return (
    <div className="step">
      <button type="button" className="step-line" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span className="row toned" data-tone={tone}>
          {isWorking ? <Spinner /> : <Icon />}
        </span>
        <span className="call-name truncate">
          {call.server && <span className="muted">{revealHidden(call.server)} </span>}
          {revealHidden(call.tool)}
        </span>
        <span className="call-summary truncate">{summarise(call.arguments)}</span>
        {call.result?.hasMedia && <Image role="img" aria-label="Has media" aria-hidden={false} />}
        {call.proposedArguments && (
          <span className="badge" data-tone="neutral">
            Edited
          </span>
        )}
        {call.warnings.length > 0 && (
          <span className="badge" data-tone="warning">
            {plural(call.warnings.length, "warning")}
          </span>
        )}
        <span className={isQuiet ? "visually-hidden" : "badge"} data-tone={tone}>
          {label}
        </span>
        <ChevronRight className="chevron" />
      </button>
      {isWorking && <CallProgressBar callId={call.id} />}
      {isOpen && <CallDetails call={call} />}
      <CallView call={call} />
    </div>
  );
}
