import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { plural } from "../../../shared/format.ts";
import { isWaiting, useInbox } from "../../state/inbox.ts";
import { shortcutLabel, WAITING_SHORTCUT } from "../../ui/keyboard.ts";
import { onDemand } from "../../ui/on-demand.tsx";
import { titleOf } from "./questions/wording.tsx";

const ApprovalDialog = onDemand(async () => (await import("./approval-dialog.tsx")).ApprovalDialog);

/**
 * A chat's waiting calls, whichever stretch or branch of it is on screen. Null is for views that were run by hand.
 * It never takes the focus from the composer, where a person may be about to press Enter.
 */
export function ApprovalDock({ chatId }: { chatId: string | null }): ReactNode {
  const calls = useInbox(useShallow((inbox) => inbox.calls.filter((it) => it.chatId === chatId && isWaiting(it))));
  return (
    <>
      <p className="visually-hidden" aria-live="polite">
        {calls.length > 0 &&
          `${plural(calls.length, "call")} to review. Press ${shortcutLabel(WAITING_SHORTCUT)} to go there.`}
      </p>
      {calls.length > 0 && <ApprovalDialog calls={calls} />}
    </>
  );
}

const QuestionDialog = onDemand(async () => (await import("./questions/question-dialog.tsx")).QuestionDialog);

/** The questions of one chat, and those of no chat, which follow the person. It never takes the focus. */
export function QuestionDock({ chatId }: { chatId: string | null }): ReactNode {
  const questions = useInbox(
    useShallow((inbox) => inbox.questions.filter((it) => it.chatId === null || it.chatId === chatId)),
  );
  const latest = questions.at(-1);
  return (
    <>
      <p className="visually-hidden" aria-live="polite">
        {latest && `${titleOf(latest)} is waiting for you.`}
      </p>
      {latest && <QuestionDialog questions={questions} />}
    </>
  );
}
