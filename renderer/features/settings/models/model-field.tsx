import { List } from "lucide-react";
import type { ReactNode } from "react";
import type { ListedModel } from "../../../../shared/settings.ts";
import { Button } from "../../../ui/button.tsx";
import { Field } from "../../../ui/field.tsx";
import { bind } from "./provider-fields.tsx";
import type { ProviderDraft } from "./use-provider-draft.ts";

interface ModelFieldProps {
  draft: ProviderDraft;
  /** Null while the id is typed. */
  listed: ListedModel[] | null;
  onChoose(model: ListedModel): void;
  onList(): void;
  onType(): void;
}

export function ModelField({ draft, listed, onChoose, onList, onType }: ModelFieldProps): ReactNode {
  const { model } = draft.entries;
  // A provider may answer to an id that it does not list, such as an alias.
  const isUnlisted = model !== "" && !listed?.some(({ id }) => id === model);
  const options = listed && (isUnlisted ? [{ id: model }, ...listed] : listed);
  return (
    <div className="form-wide">
      <Field label="Model">
        {(control) => (
          <div className="row">
            {options ? (
              <select
                {...control}
                className="input"
                value={model}
                onChange={({ target }) => onChoose(options.find(({ id }) => id === target.value) ?? { id: "" })}
              >
                {model === "" && <option value="">Choose a model</option>}
                {options.map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name && name !== id ? `${name} (${id})` : id}
                  </option>
                ))}
              </select>
            ) : (
              <input {...control} {...bind(draft, "model")} placeholder="List the models, or type an id" />
            )}
            <Button
              icon={options ? undefined : List}
              onClick={(event) => event.detail < 2 && (options ? onType : onList)()}
            >
              {options ? "Type an id" : "List models"}
            </Button>
          </div>
        )}
      </Field>
    </div>
  );
}
