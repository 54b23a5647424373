import "../../ui/forms.css";
import { PriceSection } from "./price-section.tsx";
import { ToolsSection } from "./tools-section.tsx";
import "./settings.css";
import type { ReactNode } from "react";
import { useSettings } from "../../state/settings.ts";
import { FileProblemNotice, OpenFileButton } from "../../ui/file-problem.tsx";
import { AnswersForm } from "./answers-form.tsx";
import { Appearance } from "./appearance.tsx";
import { DefaultModel } from "./default-model.tsx";
import { DiagnosticsSection } from "./diagnostics/diagnostics-section.tsx";
import { BuiltinModels } from "./models/builtin-models.tsx";
import { ProviderSection } from "./provider-section.tsx";
import { SecretsSection } from "./secrets-section.tsx";
import { SettingsSection } from "./settings-form.tsx";
import { StepLimitForm } from "./step-limit-form.tsx";

export function SettingsView(): ReactNode {
  const problem = useSettings((state) => state.problem);
  return (
    <>
      <header className="view-header">
        <h1>Settings</h1>
        <OpenFileButton file="settings" variant="quiet" className="push" />
      </header>
      <div className="settings">
        <div className="column stack">
          {problem && <FileProblemNotice file="settings" problem={problem} />}
          <DefaultModel />
          <ProviderSection />
          <SecretsSection />
          <SettingsSection
            title="Built-in models"
            summary="Downloaded from Hugging Face, then run on this computer with no account."
          >
            <div className="form-card">
              <BuiltinModels />
            </div>
          </SettingsSection>
          <AnswersForm />
          <ToolsSection />
          <PriceSection />
          <StepLimitForm />
          <Appearance />
          <DiagnosticsSection />
        </div>
      </div>
    </>
  );
}
