import "./settings.css";
import type { ReactNode } from "react";
import { FileProblemNotice, OpenFileButton } from "../ui/file-problem.tsx";
import { ProviderSection } from "./provider-section.tsx";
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
          <ProviderSection />
          <StepLimitForm />
        </div>
      </div>
    </>
  );
}
