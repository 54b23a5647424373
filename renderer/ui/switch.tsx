import "./switch.css";
import type { ReactNode } from "react";

interface SwitchProps {
  label: string;
  isOn: boolean;
  disabled?: boolean;
  onChange(isOn: boolean): void;
}

export function Switch({ label, isOn, disabled, onChange }: SwitchProps): ReactNode {
  return (
    <button
      type="button"
      className="switch"
      role="switch"
      aria-label={label}
      aria-checked={isOn}
      title={isOn ? "Switch off" : "Switch on"}
      disabled={disabled}
      onClick={() => onChange(!isOn)}
    />
  );
}
