import { Image, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { Call } from "../../../../shared/call.ts";
import { plural } from "../../../../shared/format.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { useActivity } from "../../../state/activity.ts";
import { useShowMessages } from "../../../state/servers-page.ts";
import { SentArguments } from "../../../ui/arguments/argument-list.tsx";
import { summarise } from "../../../ui/arguments/summary.ts";
import { CallApp } from "../../../ui/calls/call-app.tsx";
import { CallOutcome, CallProgressBar } from "../../../ui/calls/call-outcome.tsx";
import { decidingRule, outcomeOf } from "../../../ui/calls/outcome.ts";
import { Step } from "../../../ui/calls/step.tsx";
import { HiddenBadge } from "../../../ui/hidden-text.tsx";
import { ServerName } from "../../../ui/server-name.tsx";
import { Spinner } from "../../../ui/states.tsx";

/** Only an outcome that needs attention gets words and colour. */
export function CallLine({ call }: { call: Call }): ReactNode {
  const { label, icon: Icon, tone } = outcomeOf(call);
  const progress = useActivity((state) => state.progressByCall[call.id]);
  const showMessages = useShowMessages(call);
  const rule = decidingRule(call);
  const isWorking = call.status === "running" || call.status === "in_task";
  const isQuiet = isWorking || call.status === "succeeded";
  return (
    <div className="step">
      <Step
        line={
          <>
            <span className="row toned" data-tone={tone}>
              {isWorking ? <Spinner /> : <Icon />}
            </span>
            <span className="call-name truncate">
              {call.target.kind === "server" && (
                <span className="muted">
                  <ServerName name={call.target.server} />{" "}
                </span>
              )}
              {revealHidden(call.tool)}
            </span>
            <span className="call-summary truncate">{summarise(call.arguments)}</span>
            {call.result?.hasMedia && <Image role="img" aria-label="Has media" aria-hidden={false} />}
            {rule && (
              <span className="row hint call-rule" title={revealHidden(call.reason)}>
                {call.status !== "denied" && <ShieldCheck />}
                <span className="truncate">{revealHidden(rule)}</span>
              </span>
            )}
            {call.result?.hasHidden && <HiddenBadge />}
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
          </>
        }
        progress={isWorking && <CallProgressBar current={progress} />}
      >
        <SentArguments {...call} />
        <CallOutcome call={call} onShowMessages={showMessages} />
      </Step>
      <CallApp call={call} />
    </div>
  );
}
