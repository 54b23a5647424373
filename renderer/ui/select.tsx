import type { ComponentProps, ReactNode } from "react";

interface SelectProps<Value> extends Omit<ComponentProps<"select">, "value" | "onChange"> {
  value: Value;
  options: readonly (readonly [value: Value, label: string])[];
  onChange(value: NoInfer<Value>): void;
}

/** Gives back the chosen value with its type, which the element alone turns into text. */
export function Select<Value extends string | number>({
  options,
  onChange,
  className = "",
  ...rest
}: SelectProps<Value>): ReactNode {
  return (
    <select
      {...rest}
      className={`input ${className}`}
      onChange={({ target }) => {
        const chosen = options[target.selectedIndex];
        if (chosen) onChange(chosen[0]);
      }}
    >
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
