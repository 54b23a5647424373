import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { ApprovalCard } from "../approval/approval-card.tsx";
import { useActivity } from "../calls/activity.ts";
import { keepInView } from "../ui/keep-in-view.ts";
import { useSettled } from "../ui/use-settled.ts";

/** The view of a tool that was run by hand has no chat in which its own calls could be approved. */
export function ViewApprovals({ originCallId }: { originCallId: string }): ReactNode {
  const calls = useActivity(
    useShallow(({ callsByHand }) =>
      Object.values(callsByHand).filter((it) => it.originCallId === originCallId && it.status === "awaiting_approval"),
    ),
  );
  const isSettled = useSettled(calls.map(({ id, reason }) => id + reason).join());
  if (calls.length === 0) return null;
  return (
    <div
      ref={keepInView}
      className="approval"
      role="dialog"
      aria-label="Approve the view's calls"
      data-settled={isSettled}
    >
      <p className="row approval-header">The view asks to call a tool. Nothing is sent until you allow it.</p>
      <div className="approval-list">
        {calls.map((call) => (
          <ApprovalCard key={call.id + call.reason} call={call} />
        ))}
      </div>
    </div>
  );
}
