import { type ComponentType, createContext, use } from "react";
import type { Call } from "../../shared/call.ts";
import type { Resource } from "../../shared/catalogue.ts";

/** What one feature draws deep inside a result, wherever that is shown. The shell fills these in. */
export interface Slots {
  AppPanel: ComponentType<{ call: Call }>;
  SandboxButton: ComponentType<{ server: string }>;
  LinkActions: ComponentType<{ resource: Resource }>;
}

export const SlotsContext = createContext<Slots | null>(null);

export function useSlots(): Slots {
  const slots = use(SlotsContext);
  if (!slots) throw new Error("A result is drawn outside the shell.");
  return slots;
}
