import { type ReactNode, useId } from "react";
import type { Entry, FormField } from "../../../../shared/form-fields.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { type ControlProps, Field } from "../../../ui/field.tsx";
import { HiddenCharacters } from "../../../ui/hidden-text.tsx";
import { isComposing } from "../../../ui/keyboard.ts";
import { ItemsInPortions } from "../../../ui/portions.tsx";
import { boundsOf } from "./read-entry.ts";

interface FormControlProps {
  field: FormField;
  entry: Entry;
  problem?: string;
  onEntry(entry: Entry): void;
}

function asideOf(field: FormField): string {
  const bounds = boundsOf(field);
  const rules = [field.isRequired && "required", field.kind === "several" && bounds ? `choose ${bounds}` : bounds];
  return rules.filter(Boolean).join(", ");
}

function hintOf({ field, problem }: FormControlProps): ReactNode {
  if (!problem && !field.description) return null;
  return (
    <>
      {problem && <p className="question-problem">{problem}</p>}
      {revealHidden(field.description)}
    </>
  );
}

function SingleInput({ field, entry, problem, onEntry, ...control }: FormControlProps & ControlProps): ReactNode {
  const value = typeof entry === "string" ? entry : "";
  const shared = {
    ...control,
    className: "input",
    value,
    "aria-required": field.isRequired,
    "aria-invalid": problem !== undefined,
    onChange: (event: { target: { value: string } }) => onEntry(event.target.value),
  };
  switch (field.kind) {
    case "one":
      return (
        <select {...shared}>
          <option value="">{field.isRequired ? "Choose…" : "No answer"}</option>
          {field.choices.map((choice) => (
            <option key={choice.value} value={choice.value}>
              {revealHidden(choice.title)}
            </option>
          ))}
        </select>
      );
    case "date":
    case "date-time":
      return (
        <input
          {...shared}
          type={field.kind === "date" ? "date" : "datetime-local"}
          // Without a limit the year takes six digits.
          max={field.kind === "date" ? "9999-12-31" : "9999-12-31T23:59"}
          // A date that is partly typed has no value, and would pass for an empty one.
          onBlur={({ target }) => onEntry(target.validity.badInput ? null : target.value)}
        />
      );
    case "number":
    case "integer":
      return <input {...shared} inputMode="decimal" />;
    default:
      return (
        <>
          <textarea
            {...shared}
            rows={1}
            dir="auto"
            placeholder={field.kind === "email" ? "name@example.com" : field.kind === "uri" ? "https://" : undefined}
            // As in the composer, only Shift+Enter starts a line.
            onKeyDown={(event) =>
              event.key === "Enter" && !event.shiftKey && !isComposing(event) && event.preventDefault()
            }
          />
          <HiddenCharacters text={value} />
        </>
      );
  }
}

function YesOrNo(props: FormControlProps): ReactNode {
  const { field, entry, onEntry } = props;
  const hintId = useId();
  return (
    <div className="field question-flag">
      <label className="question-check field-label">
        <input
          type="checkbox"
          aria-describedby={hintId}
          checked={entry === true}
          onChange={(event) => onEntry(event.target.checked)}
        />
        {revealHidden(field.title)}
      </label>
      <div className="hint" id={hintId}>
        {hintOf(props)}
      </div>
    </div>
  );
}

function SeveralChoices(props: FormControlProps): ReactNode {
  const { field, entry, problem, onEntry } = props;
  const id = useId();
  const chosen = Array.isArray(entry) ? entry : [];
  return (
    <fieldset className="field" aria-labelledby={id} aria-describedby={`${id}-hint`}>
      <div className="row">
        <span className="field-label" id={id}>
          {revealHidden(field.title)}
        </span>
        <span className="hint">{asideOf(field)}</span>
      </div>
      <div className="question-choices">
        <ItemsInPortions items={field.choices} portion={100}>
          {({ value, title }) => (
            <label key={value} className="question-check">
              <input
                type="checkbox"
                aria-invalid={problem !== undefined}
                checked={chosen.includes(value)}
                onChange={({ target }) =>
                  onEntry(target.checked ? [...chosen, value] : chosen.filter((it) => it !== value))
                }
              />
              {revealHidden(title)}
            </label>
          )}
        </ItemsInPortions>
      </div>
      <div className="hint" id={`${id}-hint`}>
        {hintOf(props)}
      </div>
    </fieldset>
  );
}

export function FormControl(props: FormControlProps): ReactNode {
  const { field } = props;
  if (field.kind === "boolean") return <YesOrNo {...props} />;
  if (field.kind === "several") return <SeveralChoices {...props} />;
  return (
    <Field label={revealHidden(field.title)} aside={asideOf(field)} hint={hintOf(props)}>
      {(control) => <SingleInput {...props} {...control} />}
    </Field>
  );
}
