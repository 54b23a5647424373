import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount } from "../../shared/format.ts";
import { useTrust } from "../state/trust.ts";
import { StatusMark } from "../ui/states.tsx";

/** Stays in the sidebar for as long as something in the Rules view needs the person. */
export function RulesMark(): ReactNode {
  const { problem, changes, warnings } = useTrust();
  if (problem) return <StatusMark tone="danger" icon={CircleAlert} label="rules.json has a problem" />;
  if (changes.length === 0) {
    const mayStopNothing = warnings.some(({ action }) => action === "deny" || action === "ask");
    return mayStopNothing && <StatusMark tone="warning" icon={TriangleAlert} label="A rule may stop nothing" />;
  }
  return (
    <span className="badge" data-tone="warning">
      {formatCount(changes.length)} to review
    </span>
  );
}
