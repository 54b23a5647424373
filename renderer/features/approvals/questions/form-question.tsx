import { type ReactNode, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { formFields } from "../../../../shared/form-fields.ts";
import type { Question } from "../../../../shared/question.ts";
import { Callout } from "../../../ui/callout.tsx";
import { FormControl } from "./form-control.tsx";
import { readEntry } from "./read-entry.ts";
import { ReplyButtons } from "./reply-buttons.tsx";
import { ServerMessage } from "./server-message.tsx";
import { setEntry, useAnswering } from "./store.ts";

/** Not a form element, so that Enter in a field never sends it. */
export function FormQuestion({ question }: { question: Question & { kind: "form" } }): ReactNode {
  const { id, message, schema } = question;
  const fields = useMemo(() => formFields(schema), [schema]);
  const entries = useAnswering((state) => state.entries[id]);
  const [showsProblems, setShowsProblems] = useState(false);
  const fieldsRef = useRef<HTMLDivElement>(null);

  const rows = (fields ?? []).map((field) => {
    const typed = entries?.get(field.name);
    const entry = typed === undefined ? field.initial : typed;
    return { field, entry, ...readEntry(field, entry) };
  });

  function answer(): { content: string } | null {
    if (rows.every(({ problem }) => !problem)) {
      return { content: JSON.stringify(Object.fromEntries(rows.map(({ field, value }) => [field.name, value]))) };
    }
    flushSync(() => setShowsProblems(true));
    const control = fieldsRef.current?.querySelector<HTMLElement>('[aria-invalid="true"]');
    control?.focus();
    control?.closest(".field")?.scrollIntoView({ block: "nearest" });
    return null;
  }

  return (
    <>
      <div className="stack question-body">
        <ServerMessage text={message} />
        {!fields && <Callout tone="danger">This form has a kind of field that Foyer cannot show.</Callout>}
        <div className="question-fields" ref={fieldsRef}>
          {rows.map(({ field, entry, problem }) => (
            <FormControl
              key={field.name}
              field={field}
              entry={entry}
              problem={showsProblems ? problem : undefined}
              onEntry={(typed) => setEntry(id, field.name, typed)}
            />
          ))}
        </div>
      </div>
      <ReplyButtons questionId={id} acceptLabel={fields ? "Send answer" : undefined} answer={answer} />
    </>
  );
}
