import "./calls.css";
import { type ReactNode, useState } from "react";
import type { Call } from "../../../shared/call.ts";
import { useSlots } from "../slots.ts";
import { WhenSeen } from "./when-seen.tsx";

/**
 * The tool's own view of a call, if it has one. It starts once the call is sent, and stays however that ends. A script's
 * calls get none, since a loop would start hundreds.
 */
export function CallApp({ call }: { call: Call }): ReactNode {
  const { AppPanel } = useSlots();
  const [isStarted, setStarted] = useState(false);
  if (!call.definition?.view || call.importedAt || call.origin.kind === "script") return null;
  if (!isStarted && (call.result || call.status === "running" || call.status === "in_task")) setStarted(true);
  if (!isStarted) return null;
  // Each view costs a process.
  return (
    <WhenSeen className="view-placeholder">
      <AppPanel call={call} />
    </WhenSeen>
  );
}
