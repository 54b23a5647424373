import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { ApprovalDialog } from "../approval/approval-dock.tsx";
import { isWaiting, useInbox } from "../inbox/store.ts";

/** The waiting calls of views that were run by hand, and so have no chat to ask in. */
export function ViewApproval(): ReactNode {
  const calls = useInbox(useShallow(({ calls }) => calls.filter((it) => it.chatId === null && isWaiting(it))));
  return calls.length > 0 && <ApprovalDialog calls={calls} />;
}
