import type { ReactNode } from "react";
import type { Request } from "../../../../shared/ipc.ts";
import { request } from "../../../bridge/request.ts";
import { useAction } from "../../../bridge/use-action.ts";
import { InlineError } from "../../../ui/callout.tsx";
import { DecisionButton } from "../../../ui/decision-button.tsx";

type Reply = Omit<Request<"inbox.reply">, "questionId">;

interface ReplyButtonsProps {
  questionId: string;
  /** Without it, the question can only be turned down. */
  acceptLabel?: string;
  /** What goes with an acceptance. Null holds it back. */
  answer?(): Omit<Reply, "action"> | null;
}

export function ReplyButtons({ questionId, acceptLabel, answer = () => ({}) }: ReplyButtonsProps): ReactNode {
  const { error, run } = useAction();
  const send = (reply: Reply) => run(() => request("inbox.reply", { questionId, ...reply }));

  function accept(): void {
    const given = answer();
    if (given) send({ action: "accept", ...given });
  }

  return (
    <div className="stack question-footer">
      <InlineError error={error} />
      <div className="row">
        <DecisionButton variant="quiet" title="Close this without deciding" onDecide={() => send({ action: "cancel" })}>
          Cancel
        </DecisionButton>
        <div className="row push">
          <DecisionButton title="Tell the server no" onDecide={() => send({ action: "decline" })}>
            Decline
          </DecisionButton>
          {acceptLabel && (
            <DecisionButton variant="primary" onDecide={accept}>
              {acceptLabel}
            </DecisionButton>
          )}
        </div>
      </div>
    </div>
  );
}
