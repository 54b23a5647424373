import { create } from "zustand";
import type { TrustOverview } from "../../shared/trust.ts";

export const useTrust = create<TrustOverview>(() => ({
  path: "",
  problem: null,
  inForce: { rules: [], flows: [] },
  warnings: [],
  changes: [],
}));
