import type { ReactNode } from "react";
import { ApprovalCard } from "../approval/approval-card.tsx";
import { isWaiting, useInbox } from "../inbox/store.ts";
import { useSettled } from "../ui/use-settled.ts";

/** The oldest waiting call of a view that was run by hand, and so has no chat to ask in. */
export function ViewApproval(): ReactNode {
  const call = useInbox(({ calls }) => calls.find((it) => it.chatId === null && isWaiting(it)));
  const arrangement = call ? call.id + call.reason : "";
  const isSettled = useSettled(arrangement);
  if (!call) return null;
  return (
    <div className="approval" role="dialog" aria-label="Approve this tool call" data-settled={isSettled}>
      <div className="approval-list">
        <ApprovalCard key={arrangement} call={call} />
      </div>
    </div>
  );
}
