import type { ComponentType, ReactNode } from "react";
import { create } from "zustand";
import { useLoaded } from "../bridge/use-loaded.ts";
import { InlineError } from "./callout.tsx";
import { Loading } from "./states.tsx";

/** Like `React.lazy`, without the 300 ms for which Suspense holds a fallback. A chunk loads from disk in far less. */
export function onDemand<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let Loaded: ComponentType<Props> | undefined;
  async function loadAndKeep(): Promise<void> {
    Loaded = await load();
  }
  return function OnDemand(props: Props): ReactNode {
    const loading = useLoaded(Loaded ? null : loadAndKeep);
    if (Loaded) return <Loaded {...props} />;
    return loading.status === "failed" ? <InlineError error={loading.error} /> : <Loading />;
  };
}

/** The sidebar and the heading are drawn as soon as the core has answered. Lists and the last chat follow in the next frame. */
export const useHasPainted = create<boolean>(() => false);

export function announceFirstPaint(): void {
  function announce(): void {
    // The benchmark of launches reads this.
    performance.mark("window-drawn");
    useHasPainted.setState(true, true);
  }
  // A window that is hidden gets no frames.
  if (document.hidden) announce();
  else requestAnimationFrame(() => setTimeout(announce));
}
