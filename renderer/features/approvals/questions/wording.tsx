import type { ReactNode } from "react";
import type { Question } from "../../../../shared/question.ts";
import { ServerName } from "../../../ui/server-name.tsx";

/** The server's name never comes first, so that it cannot pass a question off as an approval. */
const OPENINGS: Record<Question["kind"], string> = {
  form: "Question from",
  url: "Link from",
  sampling_request: "Model request from",
  sampling_reply: "Model reply for",
};

export function titleOf({ kind, server }: Question): string {
  return `${OPENINGS[kind]} ${server}`;
}

export function QuestionTitle({ question: { kind, server } }: { question: Question }): ReactNode {
  return (
    <>
      {OPENINGS[kind]} <ServerName name={server} />
    </>
  );
}

export function gistOf(question: Question): string {
  if (question.kind === "sampling_request") return `Wants to use ${question.model}`;
  return question.kind === "sampling_reply" ? question.text : question.message;
}
