import "./calls.css";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Call } from "../../../shared/call.ts";
import { useSlots } from "../slots.ts";

/** Each view costs a process, so one far up a long chat starts only when it is scrolled to. */
function WhenSeen({ children }: { children: ReactNode }): ReactNode {
  const placeholder = useRef<HTMLDivElement>(null);
  const [isSeen, setSeen] = useState(false);
  useEffect(() => {
    if (isSeen || !placeholder.current) return;
    const observer = new IntersectionObserver((entries) => setSeen(entries.some((entry) => entry.isIntersecting)));
    observer.observe(placeholder.current);
    return () => observer.disconnect();
  }, [isSeen]);
  return isSeen ? children : <div ref={placeholder} className="view-placeholder" />;
}

/** The tool's own view of a call, if it has one. It starts once the call is sent, and stays however that ends. */
export function CallApp({ call }: { call: Call }): ReactNode {
  const { AppPanel } = useSlots();
  const [isStarted, setStarted] = useState(false);
  if (!call.definition?.view || call.importedAt) return null;
  if (!isStarted && (call.result || call.status === "running" || call.status === "in_task")) setStarted(true);
  if (!isStarted) return null;
  return (
    <WhenSeen>
      <AppPanel call={call} />
    </WhenSeen>
  );
}
