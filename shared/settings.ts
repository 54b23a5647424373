import type { FileProblem } from "./server.ts";

/** A provider as the window may see it: never with its key. */
export interface ProviderSummary {
  name: string;
  type: string;
  baseUrl: string | null;
  contextWindow: number | null;
  hasKey: boolean;
}

export interface SettingsOverview {
  path: string;
  problem: FileProblem | null;
  /** The default model: a provider's name, a slash, then that provider's model id. */
  model: string | null;
  stepLimit: number;
  providers: ProviderSummary[];
}

export const PROVIDER_TYPES = ["anthropic", "openai", "google", "openai-compatible", "ollama", "builtin"] as const;
export type ProviderType = (typeof PROVIDER_TYPES)[number];

export const REASONING_EFFORTS = ["none", "low", "medium", "high"] as const;
export type ReasoningEffort = (typeof REASONING_EFFORTS)[number];

export interface ListedModel {
  id: string;
  name?: string;
  contextWindow?: number;
}
