import { useMemo } from "react";
import { create } from "zustand";
import { providerOf } from "../../shared/reach.ts";
import type { SettingsOverview } from "../../shared/settings.ts";
import { request } from "../bridge/request.ts";
import type { ModelSources } from "../ui/models/model-list.tsx";
import { reportFailure } from "../ui/toasts.tsx";
import { useChats } from "./chats.ts";

// The core's snapshot fills this before the first render, so the defaults live in the core alone.
export const useSettings = create<SettingsOverview>(() => ({}) as SettingsOverview);

/** With a `limit`, only those providers are offered or asked. `preferred` takes the place of the default model. */
export function useModelSources(limit: string[] | null = null, preferred: string | null = null): ModelSources {
  const { providers: all, model } = useSettings();
  // A list with a new identity has the providers asked again.
  const providers = useMemo(
    () => all.filter(({ name }) => limit?.includes(name) ?? true),
    [all, JSON.stringify(limit)],
  );
  const wanted = preferred ?? model;
  const defaultModel = wanted && admitsModel(limit, wanted) ? wanted : null;
  return { providers, defaultModel, chats: useChats((state) => state.chats) };
}

export function admitsModel(limit: string[] | null, model: string): boolean {
  return limit?.includes(providerOf(model)) ?? true;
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
