import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../ui/button.tsx";
import { CompatibleProviderForm } from "./compatible-provider-form.tsx";
import { SettingsSection } from "./settings-form.tsx";
import { useSettings } from "./store.ts";

export function ProviderSection(): ReactNode {
  const { model, providers } = useSettings();
  const editable = providers.filter(({ type }) => type === "openai-compatible");
  const modelOf = (name: string): string => (model?.startsWith(`${name}/`) ? model.slice(name.length + 1) : "");
  // `formKey` changes only when a person chooses another provider, so that saving a new one keeps its form.
  const [choice, setChoice] = useState(() => ({
    name: (editable.find(({ name }) => modelOf(name)) ?? editable[0])?.name ?? null,
    formKey: 0,
  }));
  const choose = (name: string | null): void => setChoice({ name, formKey: choice.formKey + 1 });
  const provider = editable.find(({ name }) => name === choice.name) ?? null;

  return (
    <SettingsSection title="Model" summary="Any OpenAI-compatible endpoint, such as llama.cpp, LM Studio or vLLM.">
      {editable.length > 0 && (
        <div className="row provider-choices">
          {editable.map(({ name }) => (
            <Button key={name} variant="quiet" aria-pressed={name === provider?.name} onClick={() => choose(name)}>
              {name}
              {modelOf(name) && (
                <span className="badge" data-tone="accent">
                  In use
                </span>
              )}
            </Button>
          ))}
          <Button variant="quiet" icon={Plus} aria-pressed={provider === null} onClick={() => choose(null)}>
            Add provider
          </Button>
        </div>
      )}
      <CompatibleProviderForm
        key={choice.formKey}
        provider={provider}
        model={provider ? modelOf(provider.name) : ""}
        takenNames={providers.map(({ name }) => name)}
        onSaved={(name) => setChoice({ ...choice, name })}
      />
    </SettingsSection>
  );
}
