import { GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import { showLatest, useConversation } from "../../../state/conversation.ts";
import type { Transcript } from "../../../state/transcript.ts";
import { Button } from "../../../ui/button.tsx";
import { Callout } from "../../../ui/callout.tsx";
import { reportFailure } from "../../../ui/toasts.tsx";
import { switchTo } from "./actions.ts";

/** A search only shows another branch, since switching to it would cancel the calls that wait on the current one. */
export function OtherBranchNotice(): ReactNode {
  const last = useConversation(({ transcript }) => (transcript?.isOtherBranch ? transcript.messages.at(-1) : null));
  const isWaiting = useConversation(({ transcript }) => transcript?.chat.status === "needs_approval");
  if (!last) return null;
  const actions = (
    <>
      <Button onClick={() => switchTo(last.chatId, last.id).catch(reportFailure)}>Switch to this branch</Button>
      <Button onClick={showLatest}>Back to the current one</Button>
    </>
  );
  return (
    <Callout tone="neutral" icon={GitBranch} role="status" actions={actions}>
      This is another branch of the chat. A new message goes to the current one.
      {isWaiting && " The calls below wait there, and switching cancels them."}
    </Callout>
  );
}

/** After a retry that gave no answer, there is no message to carry a switcher. */
export function EarlierAnswerButton({ transcript: { chat, messages, forks } }: { transcript: Transcript }): ReactNode {
  const earlierId = forks[messages.at(-1)?.id ?? ""]?.at(-1);
  if (!earlierId || chat.status === "running") return null;
  return (
    <div className="row way-back">
      <Button variant="quiet" icon={GitBranch} onClick={() => switchTo(chat.id, earlierId).catch(reportFailure)}>
        Back to the earlier answer
      </Button>
    </div>
  );
}
