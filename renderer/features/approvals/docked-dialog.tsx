import "./approval.css";
import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useId } from "react";
import { focusComposer, focusComposerIfLost } from "../../ui/focus.ts";

interface DockedDialogProps extends ComponentProps<"div"> {
  icon: LucideIcon;
  heading: ReactNode;
  assurance: string;
  /** Until it is, its decision buttons ignore the mouse. */
  isSettled: boolean;
  /** At the end of the header. */
  aside?: ReactNode;
}

/** The frame of whatever waits for the person above the composer: approvals and servers' questions. */
export function DockedDialog(props: DockedDialogProps): ReactNode {
  const { icon: Icon, heading, assurance, isSettled, aside, className = "", children, ...rest } = props;
  const titleId = useId();
  useEffect(() => focusComposerIfLost, []);
  return (
    <div
      {...rest}
      className={`approval ${className}`}
      role="dialog"
      aria-labelledby={titleId}
      data-settled={isSettled}
      onKeyDown={(event) => event.key === "Escape" && focusComposer()}
    >
      <div className="row approval-header">
        <Icon />
        <h2 id={titleId} className="truncate">
          {heading}
        </h2>
        <span className="hint push truncate">{assurance}</span>
        {aside}
      </div>
      {children}
    </div>
  );
}
