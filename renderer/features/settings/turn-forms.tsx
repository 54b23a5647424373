import { type ReactNode, useState } from "react";
import { REASONING_EFFORTS, type ReasoningEffort, type SettingsOverview } from "../../../shared/settings.ts";
import { request } from "../../bridge/request.ts";
import { useSettings } from "../../state/settings.ts";
import { Field } from "../../ui/field.tsx";
import { Select } from "../../ui/select.tsx";
import { SettingsForm, SettingsSection } from "./settings-form.tsx";

const EFFORT_LABELS: Record<ReasoningEffort, string> = { none: "Off", low: "Low", medium: "Medium", high: "High" };

const EFFORTS: [ReasoningEffort | "", string][] = [
  ["", "The provider's default"],
  ...REASONING_EFFORTS.map((effort): [ReasoningEffort, string] => [effort, EFFORT_LABELS[effort]]),
];

export function AnswersForm(): ReactNode {
  const saved = useSettings();
  // Only what was changed is held and saved, so that the rest follows edits to the file.
  const [changes, setChanges] = useState<Partial<Pick<SettingsOverview, "systemPrompt" | "reasoningEffort">>>({});
  const { systemPrompt, reasoningEffort } = { ...saved, ...changes };
  return (
    <SettingsSection title="Answers" summary="These hold for every model, from its next turn.">
      <SettingsForm label="Answers" onSave={() => request("settings.update", changes)}>
        <div className="form-wide">
          <Field label="System prompt" hint="Added to Foyer's own instructions about tools.">
            {(control) => (
              <textarea
                {...control}
                className="input system-prompt"
                dir="auto"
                placeholder="For example: Answer briefly, and name the source of each fact."
                value={systemPrompt}
                onChange={({ target }) => setChanges({ ...changes, systemPrompt: target.value })}
              />
            )}
          </Field>
        </div>
        <Field label="Reasoning effort" hint="More is slower and uses more tokens.">
          {(control) => (
            <Select
              {...control}
              value={reasoningEffort ?? ""}
              options={EFFORTS}
              onChange={(effort) => setChanges({ ...changes, reasoningEffort: effort || null })}
            />
          )}
        </Field>
      </SettingsForm>
    </SettingsSection>
  );
}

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
