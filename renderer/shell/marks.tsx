import type { ReactNode } from "react";
import { plural } from "../../shared/format.ts";
import { isTask, isWaiting, useInbox } from "../state/inbox.ts";
import { StatusMark } from "../ui/states.tsx";

/** The number counts only what needs the person. A task needs nothing, so it just spins. */
export function InboxMark(): ReactNode {
  const waiting = useInbox(({ calls, questions }) => calls.filter(isWaiting).length + questions.length);
  const running = useInbox(({ calls }) => calls.filter(isTask).length);
  return (
    <>
      {running > 0 && <StatusMark tone="neutral" label={`${plural(running, "task")} running`} />}
      {waiting > 0 && (
        <span className="badge sidebar-count" role="img" aria-label={`${waiting} waiting`}>
          {waiting}
        </span>
      )}
    </>
  );
}
