import "./rule-lines.css";
import type { ReactNode } from "react";
import { describeFlow, describeRule } from "../../../shared/rule-text.ts";
import type { Rules } from "../../../shared/trust.ts";
import { positioned } from "../positioned.ts";
import { VisibleText } from "../visible-text.tsx";

/** Exactly what a click is about to write. */
export function RuleLines({ rules, flows, place = "rules.json" }: Rules & { place?: string }): ReactNode {
  return (
    <figure className="rule-lines">
      <figcaption className="section-title">Will be saved in {place}</figcaption>
      <ul className="plain-list code-box mono">
        {positioned([...rules.map(describeRule), ...flows.map(describeFlow)]).map(([key, line]) => (
          <li key={key}>
            <VisibleText text={line} />
          </li>
        ))}
      </ul>
    </figure>
  );
}
