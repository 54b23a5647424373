import { type ReactNode, useId } from "react";

export interface ControlProps {
  id: string;
  "aria-describedby": string | undefined;
}

interface FieldProps {
  label: ReactNode;
  /** Shown beside the label without becoming part of the control's name. */
  aside?: string;
  hint?: ReactNode;
  children(control: ControlProps): ReactNode;
}

export function Field({ label, aside, hint, children }: FieldProps): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="field">
      <div className="row">
        <label className="field-label" htmlFor={id}>
          {label}
        </label>
        {aside && <span className="hint">{aside}</span>}
      </div>
      {children({ id, "aria-describedby": hintId })}
      {hint && (
        <div className="hint" id={hintId}>
          {hint}
        </div>
      )}
    </div>
  );
}
