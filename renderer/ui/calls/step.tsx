import "./calls.css";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface StepProps {
  line: ReactNode;
  /** Under the line whether or not it is open. */
  progress?: ReactNode;
  /** Under the line while it is closed. */
  glimpse?: ReactNode;
  startsOpen?: boolean;
  /** Drawn only while it is open. */
  children: ReactNode;
}

/** One quiet line that expands. */
export function Step({ line, progress, glimpse, startsOpen = false, children }: StepProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <>
      <button type="button" className="step-line" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {line}
        <ChevronRight className="chevron" />
      </button>
      {progress}
      {!isOpen && glimpse && <div className="step-glimpse stack">{glimpse}</div>}
      {isOpen && children && <div className="step-body stack">{children}</div>}
    </>
  );
}
