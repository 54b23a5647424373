import "./arguments.css";
import type { ReactNode } from "react";
import { type ControlProps, Field } from "../field.tsx";
import { HiddenCharacters } from "../hidden-text.tsx";
import { VisibleText } from "../visible-text.tsx";
import type { FormDraft } from "./draft.ts";
import { type ArgumentField, withEntry } from "./fields.ts";

function choiceLabel(json: string): string {
  return /^"[a-z][^"\\]*"$/i.test(json) && !/^"(true|false|null)"$/.test(json) ? json.slice(1, -1) : json;
}

interface InputProps extends ControlProps {
  field: ArgumentField;
  onEntry(entry: string): void;
}

function FieldInput({ field, onEntry, ...control }: InputProps): ReactNode {
  const shared = {
    ...control,
    className: "input mono",
    value: field.entry ?? "",
    "aria-required": field.isRequired,
    onChange: (event: { target: { value: string } }) => onEntry(event.target.value),
  };
  if (field.kind === "choice") {
    return (
      <select {...shared}>
        <option value="">{field.placeholder ? `Default (${choiceLabel(field.placeholder)})` : "Not set"}</option>
        {[...new Set(field.choices)].map((choice) => (
          <option key={choice} value={choice}>
            {choiceLabel(choice)}
          </option>
        ))}
      </select>
    );
  }
  if (field.kind === "number") return <input {...shared} inputMode="decimal" placeholder={field.placeholder} />;
  return (
    <>
      <textarea {...shared} rows={1} spellCheck={false} placeholder={field.placeholder} />
      <HiddenCharacters text={shared.value} />
    </>
  );
}

export function ArgumentsForm(props: { draft: FormDraft; onChange(draft: FormDraft): void }): ReactNode {
  const { draft, onChange } = props;
  if (draft.mode === "json") {
    return (
      <>
        <textarea
          className="input mono arguments-json"
          aria-label="Arguments as JSON"
          spellCheck={false}
          value={draft.text}
          onChange={(event) => onChange({ mode: "json", text: event.target.value })}
        />
        <HiddenCharacters text={draft.text} />
      </>
    );
  }
  if (draft.fields.length === 0) return <p className="muted">This tool takes no arguments.</p>;
  return draft.fields.map((field, index) => (
    <Field
      key={field.name}
      label={<VisibleText text={field.name} />}
      aside={[field.typeName, field.isRequired && "required"].filter(Boolean).join(", ")}
      hint={field.description && <VisibleText text={field.description} />}
    >
      {(control) => (
        <FieldInput
          {...control}
          field={field}
          onEntry={(entry) => onChange({ mode: "fields", fields: draft.fields.with(index, withEntry(field, entry)) })}
        />
      )}
    </Field>
  ));
}
