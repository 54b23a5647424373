import { Eraser, Play } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { type Call, serverOf } from "../../../shared/call.ts";
import { request } from "../../bridge/request.ts";
import { useAction } from "../../bridge/use-action.ts";
import { recordStartedCall, useActivity } from "../../state/activity.ts";
import type { ListedTool } from "../../state/servers.ts";
import { useShowMessages, useToolForm } from "../../state/servers-page.ts";
import { ArgumentsForm } from "../../ui/arguments/arguments-form.tsx";
import { draftToJson, type FormDraft, formOf, inOtherMode } from "../../ui/arguments/draft.ts";
import { blankDraft } from "../../ui/arguments/fields.ts";
import { RawJsonButton } from "../../ui/arguments/raw-json-button.tsx";
import { Button } from "../../ui/button.tsx";
import { Callout, InlineError } from "../../ui/callout.tsx";
import { CallApp } from "../../ui/calls/call-app.tsx";
import { CallOutcome, CallProgressBar } from "../../ui/calls/call-outcome.tsx";
import { isUnderWay } from "../../ui/calls/outcome.ts";
import { isPressed, shortcutLabel } from "../../ui/keyboard.ts";
import { ServerName, useIsProduction } from "../../ui/server-name.tsx";
import { Spinner } from "../../ui/states.tsx";
import { reportFailure } from "../../ui/toasts.tsx";
import { VisibleText } from "../../ui/visible-text.tsx";
import { SignIn } from "./sign-in.tsx";

const RUN_SHORTCUT = "Mod+Enter";

/** From the store rather than this component, so that a long call is still there after a look elsewhere. */
function useLatestCall(server: string, tool: string): Call | undefined {
  return useActivity(({ callsByHand }) =>
    Object.values(callsByHand)
      .filter((call) => serverOf(call) === server && call.tool === tool && call.origin.kind !== "app")
      .sort((a, b) => a.createdAt - b.createdAt)
      .at(-1),
  );
}

/** The call is not sent again by itself: the form may have changed, and the person may have moved on. */
function SignInFor({ server, scopes }: { server: string; scopes?: string[] }): ReactNode {
  const [isDone, setDone] = useState(false);
  if (!isDone) return <SignIn server={server} scopes={scopes} onSignedIn={() => setDone(true)} />;
  return <Callout tone="success">You are signed in. Run the tool again.</Callout>;
}

/** Runs a tool by hand, from a form built from its schema. */
export function ToolRunner({ server, tool }: { server: string; tool: ListedTool }): ReactNode {
  const [form, changeForm] = useToolForm(server, tool.name);
  const draft = form.draft ? formOf(form.draft, tool.inputSchema) : blankDraft(tool.inputSchema);
  const { isBusy, error, clearError, run } = useAction();
  const latest = useLatestCall(server, tool.name);
  const call = latest?.id === form.outdatedCallId ? undefined : latest;
  const progress = useActivity((state) => call && state.progressByCall[call.id]);
  const showMessages = useShowMessages(call);
  const isProduction = useIsProduction(server);
  const isRunning = call !== undefined && isUnderWay(call);

  async function start(): Promise<void> {
    changeForm({ outdatedCallId: latest?.id });
    recordStartedCall(await request("call.start", { server, tool: tool.name, arguments: draftToJson(draft) }));
  }

  function setDraft(draft: FormDraft | undefined): void {
    clearError();
    changeForm({ draft });
  }

  function runOnShortcut(event: KeyboardEvent): void {
    if (!isPressed(RUN_SHORTCUT, event)) return;
    event.preventDefault();
    if (tool.isOn && !isRunning && !event.repeat) run(start);
  }

  return (
    <fieldset className="stack tool-runner" aria-label={`Run ${tool.name}`}>
      {tool.description && (
        <p className="muted wrap">
          <VisibleText text={tool.description.trim()} />
        </p>
      )}
      <fieldset className="stack" onKeyDown={runOnShortcut}>
        <ArgumentsForm draft={draft} error={error} onChange={setDraft} />
      </fieldset>
      <InlineError error={error} />
      <div className="row">
        <Button
          variant="primary"
          icon={isRunning ? undefined : Play}
          disabled={!tool.isOn}
          title={tool.isOn ? shortcutLabel(RUN_SHORTCUT) : "This tool is switched off"}
          aria-disabled={isBusy || isRunning}
          onClick={(event) => event.detail < 2 && !isRunning && run(start)}
          onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
        >
          {isRunning && <Spinner />}
          {isRunning ? "Running" : "Run"}
        </Button>
        {isProduction && (
          <span className="muted truncate">
            on <ServerName name={server} />
          </span>
        )}
        {isRunning && (
          <Button onClick={() => request("call.cancel", { callId: call.id }).catch(reportFailure)}>Cancel</Button>
        )}
        <Button
          variant="quiet"
          className="push"
          icon={Eraser}
          disabled={!form.draft}
          onClick={() => setDraft(undefined)}
        >
          Reset
        </Button>
        <RawJsonButton
          isRaw={draft.mode === "json"}
          onClick={() => run(async () => setDraft(inOtherMode(draft, tool.inputSchema)))}
        />
      </div>
      {call && (
        <div className="stack" aria-live="polite">
          {isRunning ? (
            <CallProgressBar current={progress} />
          ) : (
            <>
              <CallApp key={call.id} call={call} />
              <CallOutcome call={call} onShowMessages={showMessages} />
            </>
          )}
          {call.problem?.kind === "needs_sign_in" && (
            <SignInFor key={call.id} server={server} scopes={call.problem.scopes} />
          )}
        </div>
      )}
    </fieldset>
  );
}
