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
