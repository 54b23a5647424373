import "../ui/forms.css";
import { PriceSection } from "./price-section.tsx";
import { ToolsSection } from "./tools-section.tsx";
import "./settings.css";
import type { ReactNode } from "react";
import { Appearance } from "../desktop/appearance.tsx";
import { DiagnosticsSection } from "../diagnostics/diagnostics-section.tsx";
import { BuiltinModels } from "../models/builtin-models.tsx";
import { FileProblemNotice, OpenFileButton } from "../ui/file-problem.tsx";
import { AnswersForm } from "./answers-form.tsx";
import { DefaultModel } from "./default-model.tsx";
import { ProviderSection } from "./provider-section.tsx";
import { SecretsSection } from "./secrets-section.tsx";
import { SettingsSection } from "./settings-form.tsx";
import { StepLimitForm } from "./step-limit-form.tsx";
import { useSettings } from "./store.ts";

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
