import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { ApprovalDialog } from "../approval/approval-dialog.tsx";
import { useActivity } from "../calls/activity.ts";
import { keepInView } from "../ui/keep-in-view.ts";

/** The view of a tool that was run by hand has no chat in which its own calls could be approved. */
export function ViewApprovals({ originCallId }: { originCallId: string }): ReactNode {
  const calls = useActivity(
    useShallow(({ callsByHand }) =>
      Object.values(callsByHand).filter((it) => it.originCallId === originCallId && it.status === "awaiting_approval"),
    ),
  );
  if (calls.length === 0) return null;
  return <ApprovalDialog calls={calls} title="Approve the view's calls" ref={keepInView} />;
}
