import { create } from "zustand";
import type { SettingsOverview } from "../../shared/settings.ts";

// The core's snapshot fills this before the first render, so the defaults live in the core alone.
export const useSettings = create<SettingsOverview>(() => ({}) as SettingsOverview);
