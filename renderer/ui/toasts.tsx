import type { ReactNode } from "react";
import { create } from "zustand";
import { messageOf } from "../../shared/errors.ts";
import { onDemand } from "./on-demand.tsx";

const Toaster = onDemand(async () => (await import("./toaster.tsx")).Toaster);
const useHasFailed = create<boolean>(() => false);

/** For a failure that has no place of its own. It stays until dismissed. */
export function reportFailure(error: unknown): void {
  useHasFailed.setState(true, true);
  void import("./toaster.tsx").then(({ showToast }) => showToast(messageOf(error)));
}

export function Toasts(): ReactNode {
  return <div className="toasts">{useHasFailed() && <Toaster />}</div>;
}
