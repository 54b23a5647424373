import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./callout.tsx";

export function Spinner(): ReactNode {
  return <LoaderCircle className="spinner" />;
}

export function Loading({ label = "Loading…" }: { label?: string }): ReactNode {
  return (
    <p className="row muted loading" role="status">
      <Spinner />
      {label}
    </p>
  );
}

interface EmptyStateProps {
  icon: LucideIcon;
  tone?: Tone;
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function EmptyState({ icon: Icon, tone = "neutral", title, actions, children }: EmptyStateProps): ReactNode {
  return (
    <div className="empty-state">
      <div className="emblem" data-tone={tone}>
        <Icon />
      </div>
      <h2>{title}</h2>
      <p className="muted">{children}</p>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

/** An icon, or without one a spinner, with words for those who cannot see it. */
export function StatusMark({ tone, label, icon: Icon }: { tone: Tone; label: string; icon?: LucideIcon }): ReactNode {
  return (
    <span className="row toned" data-tone={tone} role="img" aria-label={label} title={label} style={{ flex: "none" }}>
      {Icon ? <Icon /> : <Spinner />}
    </span>
  );
}
