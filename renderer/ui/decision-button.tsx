import type { ReactNode } from "react";
import { Button, type ButtonProps } from "./button.tsx";

/** Ignores the second click of a double click and the repeats of a held key: both were meant for something else. */
export function DecisionButton({ onDecide, ...rest }: ButtonProps & { onDecide(): void }): ReactNode {
  return (
    <Button
      className="decision"
      onClick={(event) => event.detail < 2 && onDecide()}
      // A click that is ignored must not leave the focus here for a later Enter either.
      onMouseDown={(event) => event.detail > 1 && event.preventDefault()}
      onKeyDown={(event) => event.repeat && event.key !== "Tab" && event.preventDefault()}
      {...rest}
    />
  );
}
