import "./choice.css";
import type { ComponentProps, ReactNode } from "react";
import { VisibleText } from "../visible-text.tsx";

/** A radio button, or a checkbox, with its words. */
export function Choice({ label, ...input }: ComponentProps<"input"> & { label: string }): ReactNode {
  return (
    <label className="choice">
      <input type="radio" {...input} />
      <span>
        <VisibleText text={label} />
      </span>
    </label>
  );
}
