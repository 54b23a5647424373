import type { ComponentProps, ReactNode } from "react";
import { VisibleText } from "../../ui/visible-text.tsx";

export function Choice({ label, ...input }: ComponentProps<"input"> & { label: string }): ReactNode {
  return (
    <label className="approval-choice">
      <input type="radio" {...input} />
      <span>
        <VisibleText text={label} />
      </span>
    </label>
  );
}
