import "./approval.css";
import { ShieldQuestionMark } from "lucide-react";
import { type ReactNode, useEffect, useId, useLayoutEffect, useRef } from "react";
import { useShallow } from "zustand/react/shallow";
import type { Call } from "../../shared/call.ts";
import { useAction } from "../bridge/use-action.ts";
import { isFromView } from "../calls/outcome.ts";
import { focusComposer } from "../composer/focus.ts";
import { useConversation } from "../conversation/store.ts";
import type { Transcript } from "../conversation/transcript.ts";
import { plural } from "../ui/format.ts";
import { reportFailure } from "../ui/toasts.tsx";
import { useSettled } from "../ui/use-settled.ts";
import { ApprovalCard } from "./approval-card.tsx";
import { decideAll } from "./decide.ts";
import { DecisionButton } from "./decision-button.tsx";
import { useEdits } from "./store.ts";

/** The model's in the order it asked, which only the last message can have, and then those of views. */
function waitingCalls(transcript: Transcript | null): Call[] {
  if (!transcript) return [];
  const { messages, calls } = transcript;
  const ofModel = (messages.at(-1)?.parts ?? []).flatMap((part) => (part?.type === "call" && calls[part.callId]) || []);
  const ofViews = Object.values(calls).filter(isFromView);
  return [...ofModel, ...ofViews].filter(({ status }) => status === "awaiting_approval");
}

function DecideAll({ calls }: { calls: Call[] }): ReactNode {
  const isEditing = useEdits((edits) => calls.some(({ id }) => id in edits));
  const allowing = useAction();
  return (
    <div className="row approval-all">
      <DecisionButton variant="quiet" onDecide={() => decideAll(calls, { action: "deny" }).catch(reportFailure)}>
        Deny all
      </DecisionButton>
      <DecisionButton
        disabled={isEditing}
        onDecide={() => allowing.run(() => decideAll(calls, { action: "allow", scope: "once" }).catch(reportFailure))}
      >
        Allow all {calls.length}
      </DecisionButton>
    </div>
  );
}

function ApprovalDialog({ calls }: { calls: Call[] }): ReactNode {
  const titleId = useId();
  const listRef = useRef<HTMLDivElement>(null);
  const arrangement = calls.map(({ id, reason }) => id + reason).join();
  const isSettled = useSettled(arrangement);

  // A decision removes the focused button. The focus moves to where Enter does nothing, never to another button.
  useLayoutEffect(() => {
    if (arrangement && document.activeElement === document.body) {
      listRef.current?.querySelector("fieldset")?.focus({ preventScroll: true });
      listRef.current?.scrollTo({ top: 0 });
    }
  }, [arrangement]);
  useEffect(
    () => () => {
      if (document.activeElement === document.body) focusComposer();
    },
    [],
  );

  return (
    <div
      className="approval"
      role="dialog"
      aria-labelledby={titleId}
      data-settled={isSettled}
      onKeyDown={(event) => event.key === "Escape" && focusComposer()}
    >
      <div className="row approval-header">
        <ShieldQuestionMark />
        <h2 id={titleId}>{calls.length === 1 ? "Approve this tool call" : `Approve ${calls.length} tool calls`}</h2>
        <span className="hint push truncate">Nothing is sent until you allow it</span>
      </div>
      {/* The buttons scroll with the arguments, so none is in reach before the last argument has been in view. */}
      <div className="approval-list" ref={listRef}>
        {calls.map((call) => (
          <ApprovalCard key={call.id + call.reason} call={call} />
        ))}
        {calls.length > 1 && <DecideAll key={arrangement} calls={calls} />}
      </div>
    </div>
  );
}

/** It never takes the focus from the composer, where a person may be about to press Enter. */
export function ApprovalDock(): ReactNode {
  const calls = useConversation(useShallow((state) => waitingCalls(state.transcript)));
  return (
    <>
      <p className="visually-hidden" aria-live="assertive">
        {calls.length > 0 && `${plural(calls.length, "call")} to review. Press Shift+Tab from the message box.`}
      </p>
      {calls.length > 0 && <ApprovalDialog calls={calls} />}
    </>
  );
}
