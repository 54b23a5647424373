import type { ReactNode } from "react";
import { create } from "zustand";
import { messageOf } from "../../shared/errors.ts";
import { onDemand } from "./on-demand.tsx";

const Toaster = onDemand(async () => (await import("./toaster.tsx")).Toaster);
const useHasFailed = create<boolean>(() => false);

/** For a failure that has no place of its own. It leaves by itself, but not while it is pointed at. */
export function reportFailure(error: unknown): void {
  useHasFailed.setState(true, true);
  void import("./toaster.tsx").then(({ showToast }) => showToast(messageOf(error)));
}

/** They take room of their own between a view and its dock, where they cover nothing and move no button. */
export function Toasts({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="toasts">
      {children}
      {useHasFailed() && <Toaster />}
    </div>
  );
}
