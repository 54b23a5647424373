import "./fill-in.css";
import { type ReactNode, type SubmitEvent, useCallback, useState } from "react";
import { useLoaded } from "../../../bridge/use-loaded.ts";
import { Button } from "../../../ui/button.tsx";
import { InlineError } from "../../../ui/callout.tsx";
import { positioned } from "../../../ui/positioned.ts";
import { Loading } from "../../../ui/states.tsx";
import { CompletingField, type CompletionSource, type Parameter } from "./completing-field.tsx";

type Values = Record<string, string>;

interface FillInFormProps<Result> {
  description: string;
  parameters: Parameter[];
  /** This and `load` must keep their identities. */
  source: CompletionSource;
  load(values: Values): Promise<Result>;
  /** Goes ahead with what was previewed. The last is the one that Enter takes. */
  actions: { label: string; run(result: Result): void }[];
  children(result: Result): ReactNode;
}

/** Asks for values and shows what the server makes of them. Only what has been shown can be used. */
export function FillInForm<Result>(props: FillInFormProps<Result>): ReactNode {
  const { description, parameters, source, load, actions, children } = props;
  // Without a prototype, because the server names the parameters and one may be called "constructor".
  const [values, setValues] = useState<Values>(() => Object.create(null));
  const [submitted, setSubmitted] = useState<Values | null>(parameters.length === 0 ? {} : null);
  const loadSubmitted = useCallback(() => load(submitted ?? {}), [load, submitted]);
  const preview = useLoaded(submitted ? loadSubmitted : null);
  const isShown = submitted !== null && preview.status === "ready";

  function change(name: string, value: string): void {
    setValues(Object.assign(Object.create(null), values, { [name]: value }));
    setSubmitted(null);
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (isShown) actions.at(-1)?.run(preview.value);
    else setSubmitted(Object.fromEntries(Object.entries(values).filter(([, value]) => value !== "")));
  }

  return (
    // The Enter that opened the form may still be held, and must not skip the preview.
    <form onSubmit={submit} onKeyDown={(event) => event.key === "Enter" && event.repeat && event.preventDefault()}>
      <div className="stack modal-body" tabIndex={parameters.length === 0 ? 0 : undefined}>
        {description && <p className="muted wrap">{description}</p>}
        {positioned(parameters).map(([key, parameter]) => (
          <CompletingField
            key={key}
            parameter={parameter}
            source={source}
            values={values}
            onChange={(value) => change(parameter.name, value)}
          />
        ))}
        {submitted && (
          <section className="stack fill-in-preview" aria-label="Preview">
            {preview.status === "loading" && <Loading label="Asking the server…" />}
            {preview.status === "failed" && <InlineError error={preview.error} />}
            {preview.status === "ready" && children(preview.value)}
          </section>
        )}
      </div>
      <div className="row modal-actions">
        {isShown &&
          actions.slice(0, -1).map(({ label, run }) => (
            <Button key={label} onClick={() => run(preview.value)}>
              {label}
            </Button>
          ))}
        {/* A double click on Preview must not also use what it shows. */}
        <Button type="submit" variant="primary" data-autofocus onClick={(it) => it.detail > 1 && it.preventDefault()}>
          {isShown ? actions.at(-1)?.label : preview.status === "failed" ? "Try again" : "Preview"}
        </Button>
      </div>
    </form>
  );
}
