import { ArrowRight, ChevronRight, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface SuggestionProps {
  icon: LucideIcon;
  title: string;
  /** Given when it opens in place rather than leading somewhere. */
  isOpen?: boolean;
  onChoose(): void;
  children: string;
}

export function Suggestion({ icon: Icon, title, isOpen, onChoose, children }: SuggestionProps): ReactNode {
  return (
    <button type="button" className="suggestion" aria-expanded={isOpen} onClick={onChoose}>
      <Icon />
      <span>
        <strong>{title}</strong>
        <span className="hint">{children}</span>
      </span>
      {isOpen === undefined ? <ArrowRight className="push" /> : <ChevronRight className="push chevron" />}
    </button>
  );
}
