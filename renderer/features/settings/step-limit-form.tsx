import { type ReactNode, useState } from "react";
import { request } from "../../bridge/request.ts";
import { useSettings } from "../../state/settings.ts";
import { Field } from "../../ui/field.tsx";
import { SettingsForm, SettingsSection } from "./settings-form.tsx";

export function StepLimitForm(): ReactNode {
  const stepLimit = useSettings((state) => state.stepLimit);
  const [typed, setTyped] = useState<string | null>(null);
  const entry = typed ?? String(stepLimit);
  return (
    <SettingsSection title="Long turns" summary="A step is one request to the model, with the tool calls it leads to.">
      <SettingsForm label="Long turns" onSave={() => request("settings.update", { stepLimit: Number(entry) })}>
        <Field label="Step limit" hint="A turn pauses here until you continue it.">
          {(control) => (
            <input
              {...control}
              className="input"
              type="number"
              min={1}
              required
              value={entry}
              onChange={(event) => setTyped(event.target.value)}
            />
          )}
        </Field>
      </SettingsForm>
    </SettingsSection>
  );
}
