export type DownloadState =
  | { status: "absent" }
  /** Cancelled or broken off, with `error` saying why. The next download resumes it. */
  | { status: "partial"; bytes: number; error: string | null }
  | { status: "downloading"; bytes: number }
  | { status: "ready" };

/** A model that Foyer offers to download and run by itself. */
export interface BuiltinModel {
  /** Its model id under a provider of the type `builtin`. The path of a GGUF file is a model id too. */
  id: string;
  name: string;
  description: string;
  bytes: number;
  memoryBytes: number;
  fitsMemory: boolean;
  /** The best one that fits this machine. */
  isRecommended: boolean;
  state: DownloadState;
}
