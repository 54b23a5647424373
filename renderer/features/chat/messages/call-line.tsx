import { Image, RotateCw, ShieldCheck } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { type Call, serverOf } from "../../../../shared/call.ts";
import { plural } from "../../../../shared/format.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { request } from "../../../bridge/request.ts";
import { useLoaded } from "../../../bridge/use-loaded.ts";
import { useActivity } from "../../../state/activity.ts";
import { useServers } from "../../../state/servers.ts";
import { useShowMessages } from "../../../state/servers-page.ts";
import { SentArguments } from "../../../ui/arguments/argument-list.tsx";
import { summarise } from "../../../ui/arguments/summary.ts";
import { Button } from "../../../ui/button.tsx";
import { CallApp } from "../../../ui/calls/call-app.tsx";
import { CallImages } from "../../../ui/calls/call-images.tsx";
import { CallOutcome, CallProgressBar, SandboxRefusal } from "../../../ui/calls/call-outcome.tsx";
import { decidingRule, isOfSandbox, outcomeOf } from "../../../ui/calls/outcome.ts";
import { Step } from "../../../ui/calls/step.tsx";
import { HiddenBadge } from "../../../ui/hidden-text.tsx";
import { onDemand } from "../../../ui/on-demand.tsx";
import { ServerName } from "../../../ui/server-name.tsx";
import { Spinner } from "../../../ui/states.tsx";

const LAST_LINES = 6;

const RunAgain = onDemand(async () => (await import("./run-again.tsx")).RunAgain);

/** Not for a call that was denied or never allowed, nor on the word of an imported file. */
function RunAgainButton({ call }: { call: Call }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const server = useServers(({ servers }) => servers.find(({ name }) => name === serverOf(call)));
  const wasAllowed = call.startedAt !== null || call.problem?.kind === "server_unavailable";
  if (!server || !wasAllowed || call.finishedAt === null || call.importedAt) return null;
  return (
    <>
      <Button variant="quiet" className="call-messages" icon={RotateCw} onClick={() => setOpen(true)}>
        Run again…
      </Button>
      {isOpen && <RunAgain call={call} server={server} onClose={() => setOpen(false)} />}
    </>
  );
}

/** What is worth seeing without opening the call: why it failed, or its images. */
function glimpseOf(call: Call): ReactNode {
  const { problem, result, status, definition, warnings } = call;
  const hasFailed = problem && (status === "failed" || status === "outcome_unknown");
  const hasImages = result?.hasMedia && !definition?.view;
  if (!hasFailed && !hasImages && !warnings.some(isOfSandbox)) return null;
  return (
    <>
      {hasFailed && problem.message && (
        <p className="hint call-reason">{revealHidden(problem.message.slice(0, 400))}</p>
      )}
      {problem?.exit && result && <LastOutput id={result.id} />}
      <SandboxRefusal call={call} />
      {hasImages && <CallImages result={result} tool={call.tool} />}
    </>
  );
}

function LastOutput({ id }: { id: string }): ReactNode {
  const content = useLoaded(useCallback(() => request("content.get", { id }), [id]));
  const [block] = content.status === "ready" ? content.value.blocks : [];
  if (block?.type !== "text") return null;
  return <pre className="code-box">{block.text.split("\n").slice(-LAST_LINES).map(revealHidden).join("\n")}</pre>;
}

/** Only an outcome that needs attention gets words and colour. */
export function CallLine({ call, startsOpen }: { call: Call; startsOpen: boolean }): ReactNode {
  const { label, icon: Icon, tone } = outcomeOf(call);
  const progress = useActivity((state) => state.progressByCall[call.id]);
  const showMessages = useShowMessages(call);
  const rule = decidingRule(call);
  const warnings = call.warnings.filter((warning) => !isOfSandbox(warning));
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
            {warnings.length > 0 && (
              <span className="badge" data-tone="warning">
                {plural(warnings.length, "warning")}
              </span>
            )}
            <span className={isQuiet ? "visually-hidden" : "badge"} data-tone={tone}>
              {label}
            </span>
          </>
        }
        progress={isWorking && <CallProgressBar current={progress} />}
        glimpse={glimpseOf(call)}
        startsOpen={startsOpen}
      >
        <SentArguments {...call} />
        <CallOutcome call={call} onShowMessages={showMessages}>
          <RunAgainButton call={call} />
        </CallOutcome>
      </Step>
      <CallApp call={call} />
    </div>
  );
}
