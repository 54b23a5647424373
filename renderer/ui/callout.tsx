import { CircleAlert, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

/** The colour families of tokens.css. */
export type Tone = "neutral" | "accent" | "success" | "warning" | "danger";

const ICONS: Partial<Record<Tone, LucideIcon>> = { warning: TriangleAlert, danger: CircleAlert };

interface CalloutProps {
  tone: Tone;
  icon?: LucideIcon;
  title?: string;
  role?: "alert" | "status";
  actions?: ReactNode;
  children?: ReactNode;
}

export function Callout({ tone, icon, title, role, actions, children }: CalloutProps): ReactNode {
  const Icon = icon ?? ICONS[tone] ?? Info;
  return (
    <div className="callout" data-tone={tone} role={role}>
      <Icon />
      <div className="callout-body">
        {title && <strong>{title}</strong>}
        {children}
        {actions && <div className="row callout-actions">{actions}</div>}
      </div>
    </div>
  );
}

export function InlineError({ error }: { error: string | null }): ReactNode {
  if (!error) return null;
  return (
    <Callout tone="danger" role="alert">
      {error}
    </Callout>
  );
}
