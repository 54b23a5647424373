import { create } from "zustand";
import type { SettingsOverview } from "../../shared/settings.ts";
import { request } from "../bridge/request.ts";
import type { ModelSources } from "../ui/models/model-list.tsx";
import { reportFailure } from "../ui/toasts.tsx";
import { useChats } from "./chats.ts";

// The core's snapshot fills this before the first render, so the defaults live in the core alone.
export const useSettings = create<SettingsOverview>(() => ({}) as SettingsOverview);

export function useModelSources(): ModelSources {
  const { providers, model: defaultModel } = useSettings();
  return { providers, defaultModel, chats: useChats((state) => state.chats) };
}

/** The list runs ahead of the core, or the second of two quick clicks would undo the first. */
export function setPinned(address: string, isPinned: boolean): void {
  const before = useSettings.getState().pinnedTools;
  const others = before.filter((it) => it !== address);
  const pinnedTools = isPinned ? [...others, address] : others;
  useSettings.setState({ pinnedTools });
  request("settings.update", { pinnedTools }).catch((error) => {
    useSettings.setState({ pinnedTools: before });
    reportFailure(error);
  });
}
