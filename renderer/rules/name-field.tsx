import type { ReactNode } from "react";
import { Field } from "../ui/field.tsx";

interface NameFieldProps {
  label: string;
  hint?: string;
  value: string;
  suggestions: string[];
  onChange(value: string): void;
}

/** Suggests the names that exist, and takes any other, such as one with a wildcard. */
export function NameField({ label, hint, value, suggestions, onChange }: NameFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <>
          <input
            {...control}
            className="input"
            list={`${control.id}-names`}
            spellCheck={false}
            value={value}
            onChange={(event) => onChange(event.target.value)}
          />
          <datalist id={`${control.id}-names`}>
            {[...new Set(suggestions)].map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
        </>
      )}
    </Field>
  );
}
