import "./questions.css";
import { ChevronRight, Globe, type LucideIcon, MessageCircleQuestionMark, Sparkles } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { Question } from "../../../../shared/question.ts";
import { IconButton } from "../../../ui/button.tsx";
import { ErrorBoundary } from "../../../ui/error-boundary.tsx";
import { useSettled } from "../../../ui/use-settled.ts";
import { DockedDialog } from "../docked-dialog.tsx";
import { FormQuestion } from "./form-question.tsx";
import { SamplingReply, SamplingRequest } from "./sampling.tsx";
import { chooseQuestion, useAnswering } from "./store.ts";
import { UrlQuestion } from "./url-question.tsx";
import { QuestionTitle } from "./wording.tsx";

const HEADINGS: Record<Question["kind"], { icon: LucideIcon; assurance: string }> = {
  form: { icon: MessageCircleQuestionMark, assurance: "Never enter a password or key here" },
  url: { icon: Globe, assurance: "Nothing opens until you agree" },
  sampling_request: { icon: Sparkles, assurance: "You see the reply before the server does" },
  sampling_reply: { icon: Sparkles, assurance: "The server has not seen it yet" },
};

function Body({ question }: { question: Question }): ReactNode {
  switch (question.kind) {
    case "form":
      return <FormQuestion question={question} />;
    case "url":
      return <UrlQuestion question={question} />;
    case "sampling_request":
      return <SamplingRequest question={question} />;
    case "sampling_reply":
      return <SamplingReply question={question} />;
  }
}

/** Shows one question at a time, the oldest unless the person has turned to another. */
export function QuestionDialog({ questions }: { questions: Question[] }): ReactNode {
  const dialogRef = useRef<HTMLDivElement>(null);
  const chosenId = useAnswering((state) => state.chosenId);
  const position = Math.max(
    0,
    questions.findIndex(({ id }) => id === chosenId),
  );
  const question = questions[position];
  const next = questions[(position + 1) % questions.length];
  const shownId = question?.id ?? "";
  const isSettled = useSettled(shownId);

  // An answer removes the focused button. The focus moves to where Enter does nothing, never to another button.
  useLayoutEffect(() => {
    if (shownId && document.activeElement === document.body) dialogRef.current?.focus();
  }, [shownId]);

  if (!question || !next) return null;
  const pager = questions.length > 1 && (
    <span className="row question-pager">
      {position + 1} of {questions.length}
      <IconButton icon={ChevronRight} label="Next question" onClick={() => chooseQuestion(next.id)} />
    </span>
  );
  return (
    <DockedDialog
      {...HEADINGS[question.kind]}
      ref={dialogRef}
      className="question"
      tabIndex={-1}
      data-kind={question.kind}
      heading={<QuestionTitle question={question} />}
      isSettled={isSettled}
      aside={pager}
    >
      <div className="approval-list" key={question.id}>
        <ErrorBoundary>
          <Body question={question} />
        </ErrorBoundary>
      </div>
    </DockedDialog>
  );
}
