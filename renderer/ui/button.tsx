import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "plain" | "quiet";
  icon?: LucideIcon;
}

export function Button({ variant = "plain", icon: Icon, children, className = "", ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${className}`} data-variant={variant} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return <Button variant="quiet" aria-label={label} title={label} data-icon-only {...rest} />;
}
