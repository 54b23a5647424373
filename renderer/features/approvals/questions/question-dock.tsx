import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { useInbox } from "../../../state/inbox.ts";
import { onDemand } from "../../../ui/on-demand.tsx";
import { titleOf } from "./wording.ts";

const QuestionDialog = onDemand(async () => (await import("./question-dialog.tsx")).QuestionDialog);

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
