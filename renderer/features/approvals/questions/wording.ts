import type { Question } from "../../../../shared/question.ts";

/** The server's name never comes first, so that it cannot pass a question off as an approval. */
export function titleOf({ kind, server }: Question): string {
  const openings: Record<Question["kind"], string> = {
    form: "Question from",
    url: "Link from",
    sampling_request: "Model request from",
    sampling_reply: "Model reply for",
  };
  return `${openings[kind]} ${server}`;
}

export function gistOf(question: Question): string {
  if (question.kind === "sampling_request") return `Wants to use ${question.model}`;
  return question.kind === "sampling_reply" ? question.text : question.message;
}
