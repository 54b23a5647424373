import { Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Call } from "../../../../shared/call.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import type { Server, Tool } from "../../../../shared/server.ts";
import { request } from "../../../bridge/request.ts";
import { useAction } from "../../../bridge/use-action.ts";
import { recordStartedCall, useActivity } from "../../../state/activity.ts";
import { useTools } from "../../../state/servers.ts";
import { SentArguments } from "../../../ui/arguments/argument-list.tsx";
import { ArgumentsForm } from "../../../ui/arguments/arguments-form.tsx";
import { draftToJson, inOtherMode, startDraft } from "../../../ui/arguments/draft.ts";
import { RawJsonButton } from "../../../ui/arguments/raw-json-button.tsx";
import { Button } from "../../../ui/button.tsx";
import { Callout, InlineError } from "../../../ui/callout.tsx";
import { CallOutcome, CallProgressBar } from "../../../ui/calls/call-outcome.tsx";
import { isUnderWay } from "../../../ui/calls/outcome.ts";
import { DecisionButton } from "../../../ui/decision-button.tsx";
import { keepInView } from "../../../ui/keep-in-view.ts";
import { Modal } from "../../../ui/modal.tsx";
import { ServerName, useIsProduction } from "../../../ui/server-name.tsx";
import { Loading, Spinner } from "../../../ui/states.tsx";
import { reportFailure } from "../../../ui/toasts.tsx";
import { summariseCalls } from "./fold-summary.ts";

interface RunAgainProps {
  call: Call;
  server: Server;
  onClose(): void;
}

function Caution({ call, server }: Omit<RunAgainProps, "onClose">): ReactNode {
  const isProduction = useIsProduction(server.name);
  const [phrase] = summariseCalls([call], []);
  if (call.startedAt === null || phrase?.isRead) return null;
  return (
    <Callout tone={isProduction ? "danger" : "warning"}>
      {call.status === "succeeded"
        ? "This call has already run. Whatever it changed, it may change a second time."
        : "This call reached the server and may have taken effect. Check there before you repeat it."}
    </Callout>
  );
}

/** It is no `form`, so that Enter in a field sends nothing. */
function Preparation(props: RunAgainProps & { tool: Tool; onStarted(callId: string): void }): ReactNode {
  const { call, server, tool, onStarted, onClose } = props;
  const [draft, setDraft] = useState(() => startDraft(tool.inputSchema, call.arguments));
  const { isBusy, error, run } = useAction();

  async function start(): Promise<void> {
    const started = await request("call.start", {
      server: server.name,
      tool: tool.name,
      arguments: draftToJson(draft),
    });
    recordStartedCall(started);
    onStarted(started.id);
  }

  return (
    <>
      <div className="stack modal-body">
        <Caution call={call} server={server} />
        <ArgumentsForm draft={draft} error={error} onChange={setDraft} />
        {error && (
          <div ref={keepInView}>
            <InlineError error={error} />
          </div>
        )}
      </div>
      <div className="row modal-actions">
        <RawJsonButton
          isRaw={draft.mode === "json"}
          onClick={() => run(async () => setDraft(inOtherMode(draft, tool.inputSchema)))}
        />
        <Button className="push" onClick={onClose}>
          Cancel
        </Button>
        <DecisionButton variant="primary" icon={Play} aria-disabled={isBusy} onDecide={() => run(start)}>
          Run again
        </DecisionButton>
      </div>
    </>
  );
}

/** It has no way to run the call a third time. That takes opening the dialog again. */
function Rerun({ call, onClose }: { call: Call; onClose(): void }): ReactNode {
  const progress = useActivity((state) => state.progressByCall[call.id]);
  const isRunning = isUnderWay(call);
  return (
    <>
      <div className="stack modal-body" aria-live="polite">
        <SentArguments {...call} />
        {isRunning ? (
          <div className="row muted">
            <Spinner /> Running <CallProgressBar current={progress} />
          </div>
        ) : (
          <CallOutcome call={call} />
        )}
      </div>
      <div className="row modal-actions">
        {isRunning && (
          <Button onClick={() => request("call.cancel", { callId: call.id }).catch(reportFailure)}>
            Cancel the call
          </Button>
        )}
        <DecisionButton autoFocus onDecide={onClose}>
          Done
        </DecisionButton>
      </div>
    </>
  );
}

/** Makes a call by hand with an earlier call's arguments, against the tool as it is now. */
export function RunAgain(props: RunAgainProps): ReactNode {
  const { call, server, onClose } = props;
  const tools = useTools(server);
  const [rerunId, setRerunId] = useState("");
  const rerun = useActivity((state) => state.callsByHand[rerunId]);
  const tool = tools.status === "ready" && tools.value.find(({ name, isOn }) => name === call.tool && isOn);
  const problem =
    tools.status === "failed" ? tools.error : "The server no longer offers this tool, or it is switched off.";
  const subtitle = (
    <>
      By hand, on <ServerName name={server.name} />. The model is not told.
    </>
  );
  return (
    <Modal title={`Run ${revealHidden(call.tool)} again`} subtitle={subtitle} onClose={onClose}>
      {rerun ? (
        <Rerun call={rerun} onClose={onClose} />
      ) : tool ? (
        <Preparation {...props} tool={tool} onStarted={setRerunId} />
      ) : (
        <div className="stack modal-body">
          {tools.status === "loading" ? <Loading /> : <InlineError error={problem} />}
        </div>
      )}
    </Modal>
  );
}
