import type { ReactNode } from "react";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import type { ImportChoice } from "../../../../shared/ipc-secrets.ts";
import type { Candidate, CandidateInput } from "../../../../shared/server.ts";
import { Field } from "../../../ui/field.tsx";
import { useSecretsStatus } from "../../../ui/secrets/status.ts";

interface ChoiceProps {
  choice: ImportChoice;
  onChange(changes: Partial<ImportChoice>): void;
}

function toggled<T>(items: T[], item: T, isOn: boolean): T[] {
  return isOn ? [...items, item] : items.filter((it) => it !== item);
}

/** A secret stays ticked even where there is no keychain, so that it is written out in the open only by choice. */
export function MovedValues({ values, choice, onChange }: Pick<Candidate, "values"> & ChoiceProps): ReactNode {
  const place = useSecretsStatus()?.usesFile ? "your private secrets file" : "the keychain";
  return (
    <div className="stack candidate-values">
      <span className="field-label">Move to {place}</span>
      {[...values.entries()].map(([index, { label, isSecret }]) => (
        <label className="row" key={index}>
          <input
            type="checkbox"
            checked={choice.moved.includes(index)}
            onChange={({ target }) => onChange({ moved: toggled(choice.moved, index, target.checked) })}
          />
          <span className="truncate">{revealHidden(label)}</span>
          {isSecret && !choice.moved.includes(index) && (
            <span className="hint">stays in servers.json as plain text</span>
          )}
        </label>
      ))}
    </div>
  );
}

export function InputField({ input, choice, onChange }: { input: CandidateInput } & ChoiceProps): ReactNode {
  const { id, name, description, isSecret, isTaken } = input;
  const isReused = choice.reused.includes(id);
  return (
    <div className="stack candidate-values">
      <Field
        label={revealHidden(description || name)}
        aside={isSecret ? "a secret, which can be entered later" : undefined}
      >
        {(control) => (
          <input
            {...control}
            className="input"
            type={isSecret ? "password" : "text"}
            disabled={isReused}
            value={isReused ? "" : (choice.answers[id] ?? input.default)}
            onChange={({ target }) => onChange({ answers: { ...choice.answers, [id]: target.value } })}
          />
        )}
      </Field>
      {isTaken && (
        <label className="row">
          <input
            type="checkbox"
            checked={isReused}
            onChange={({ target }) => onChange({ reused: toggled(choice.reused, id, target.checked) })}
          />
          Use my stored secret "{name}" instead
        </label>
      )}
    </div>
  );
}
