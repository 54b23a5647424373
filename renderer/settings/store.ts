import { create } from "zustand";
import type { SettingsOverview } from "../../shared/settings.ts";

// The core's snapshot replaces this before the first render.
export const useSettings = create<SettingsOverview>(() => ({
  path: "",
  problem: null,
  model: null,
  stepLimit: 0,
  systemPrompt: "",
  reasoningEffort: null,
  providers: [],
}));
