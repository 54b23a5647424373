import type { ReactNode } from "react";
import { Field } from "../../ui/field.tsx";

interface NameFieldProps {
  label: string;
  hint?: string;
  value: string;
  suggestions: string[];
  /** Said of a name that is not among the suggestions, since a misspelt deny rule would stop nothing. */
  ifUnknown: string;
  onChange(value: string): void;
}

/** With no names to go by, none is doubted. */
function isUnknown(name: string, known: string[]): boolean {
  return name !== "" && !name.includes("*") && known.length > 0 && !known.includes(name);
}

/** Suggests the names that exist, and takes any other, such as one with a wildcard. */
export function NameField({ label, hint, value, suggestions, ifUnknown, onChange }: NameFieldProps): ReactNode {
  const warning = isUnknown(value, suggestions) && (
    <span className="toned" data-tone="warning">
      {ifUnknown}
    </span>
  );
  return (
    <Field label={label} hint={warning || hint}>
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
