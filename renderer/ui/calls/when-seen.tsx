import { type ReactNode, useEffect, useRef, useState } from "react";

/** Holds the room of something costly until it is scrolled to. */
export function WhenSeen({ className, children }: { className: string; children: ReactNode }): ReactNode {
  const placeholder = useRef<HTMLDivElement>(null);
  const [isSeen, setSeen] = useState(false);
  useEffect(() => {
    if (isSeen || !placeholder.current) return;
    const observer = new IntersectionObserver((entries) => setSeen(entries.some((entry) => entry.isIntersecting)));
    observer.observe(placeholder.current);
    return () => observer.disconnect();
  }, [isSeen]);
  return isSeen ? children : <div ref={placeholder} className={className} />;
}
