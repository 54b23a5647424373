import { type ChangeEvent, type ComponentProps, type ReactNode, useState } from "react";
import type { ProviderSummary } from "../../shared/settings.ts";
import { request } from "../bridge/request.ts";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { SettingsForm } from "./settings-form.tsx";

interface ProviderFormProps {
  /** Null adds a provider. */
  provider: ProviderSummary | null;
  model: string;
  takenNames: string[];
  onSaved(name: string): void;
}

type Entries = Record<"name" | "baseUrl" | "model" | "apiKey" | "contextWindow", string>;

export function CompatibleProviderForm({ provider, model, takenNames, onSaved }: ProviderFormProps): ReactNode {
  // Only what was typed is held here, so that untouched fields follow edits to the file.
  const [typed, setTyped] = useState<Partial<Entries>>({});
  const [removesKey, setRemovesKey] = useState(false);
  const entries: Entries = {
    name: provider?.name ?? (takenNames.length === 0 ? "local" : ""),
    baseUrl: provider?.baseUrl ?? "",
    model,
    apiKey: "",
    contextWindow: String(provider?.contextWindow ?? ""),
    ...typed,
  };
  const keepsKey = provider?.hasKey === true && !removesKey;

  function bind(entry: keyof Entries): ComponentProps<"input"> {
    const onChange = (event: ChangeEvent<HTMLInputElement>): void =>
      setTyped({ ...typed, [entry]: event.target.value });
    return { className: "input", spellCheck: false, value: entries[entry], onChange };
  }

  async function save(): Promise<void> {
    const name = entries.name.trim();
    if (!provider && takenNames.includes(name)) throw new Error(`There is already a provider named "${name}".`);
    const apiKey = entries.apiKey.trim();
    await request("settings.saveProvider", {
      name,
      baseUrl: entries.baseUrl.trim(),
      model: entries.model.trim(),
      contextWindow: entries.contextWindow === "" ? null : Number(entries.contextWindow),
      ...((apiKey !== "" || removesKey) && { apiKey }),
    });
    setTyped({ ...entries, name, apiKey: "" });
    setRemovesKey(false);
    onSaved(name);
  }

  return (
    <SettingsForm label="Provider" onSave={save}>
      <Field label="Name" hint="What Foyer calls this provider.">
        {(control) => <input {...control} {...bind("name")} required readOnly={provider !== null} />}
      </Field>
      <Field label="Base URL" hint="Usually ends in /v1.">
        {(control) => <input {...control} {...bind("baseUrl")} required placeholder="http://127.0.0.1:8080/v1" />}
      </Field>
      <Field label="Model" hint="Its id. Saving makes it the default.">
        {(control) => <input {...control} {...bind("model")} required placeholder="qwen3" />}
      </Field>
      <Field label="Context window" aside="optional" hint="In tokens. Large results are shortened to fit.">
        {(control) => <input {...control} {...bind("contextWindow")} type="number" min={1} />}
      </Field>
      <div className="settings-wide">
        <Field label="API key" aside="optional" hint="Write ${env:NAME} to read it from the environment.">
          {(control) => (
            <div className="row">
              <input
                {...control}
                {...bind("apiKey")}
                type="password"
                autoComplete="off"
                placeholder={keepsKey ? "A key is set. Type to replace it." : removesKey ? "Removed when you save" : ""}
              />
              {keepsKey && <Button onClick={() => setRemovesKey(true)}>Remove key</Button>}
            </div>
          )}
        </Field>
      </div>
    </SettingsForm>
  );
}
