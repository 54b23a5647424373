import "./rules.css";
import type { ReactNode } from "react";
import { useTrust } from "../../state/trust.ts";
import { FileProblemNotice, OpenFileButton } from "../../ui/file-problem.tsx";
import { HeldChanges } from "./held-changes.tsx";
import { FlowSection, RuleSection } from "./rule-sections.tsx";

export function RulesView(): ReactNode {
  const { path, problem, inForce } = useTrust();
  return (
    <>
      <header className="view-header">
        <h1>Rules</h1>
        <OpenFileButton file="rules" variant="quiet" className="push" title={path} />
      </header>
      <div className="rules">
        <div className="column stack">
          {problem && <FileProblemNotice file="rules" problem={problem} />}
          <HeldChanges />
          <RuleSection
            about="Of the rules that match a call, the strictest wins. A call that none matches asks."
            empty="No rules yet. “Always allow…” on an approval makes one."
            items={inForce.rules}
            isLocked={problem !== null}
          />
          <FlowSection
            about="Once a chat has read from one server, even an allowed call to another asks, unless a flow lets it."
            empty="No flows yet."
            items={inForce.flows}
            isLocked={problem !== null}
          />
        </div>
      </div>
    </>
  );
}
