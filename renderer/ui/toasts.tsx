import { X } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import { messageOf } from "../../shared/errors.ts";
import { IconButton } from "./button.tsx";
import { InlineError } from "./callout.tsx";

const MOST_SHOWN = 3;

const useToasts = create<{ errors: string[] }>(() => ({ errors: [] }));

function dismiss(message: string): void {
  useToasts.setState(({ errors }) => ({ errors: errors.filter((other) => other !== message) }));
}

/** For a failure that has no place of its own. It stays until dismissed. */
export function reportFailure(error: unknown): void {
  const message = messageOf(error);
  dismiss(message);
  useToasts.setState(({ errors }) => ({ errors: [...errors, message].slice(-MOST_SHOWN) }));
}

export function Toasts(): ReactNode {
  const errors = useToasts((state) => state.errors);
  return (
    <div className="toasts stack">
      {errors.map((message) => (
        <div className="toast" key={message}>
          <InlineError error={message} />
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(message)} />
        </div>
      ))}
    </div>
  );
}
