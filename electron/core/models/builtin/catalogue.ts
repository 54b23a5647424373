import { totalmem } from "node:os";
import type { Sampling } from "./protocol.ts";

export interface CatalogueEntry {
  id: string;
  name: string;
  description: string;
  /** A Hugging Face repository, pinned to a commit so that the checksum stays true. */
  repository: string;
  revision: string;
  file: string;
  bytes: number;
  sha256: string;
  /** The weights, the attention cache at the default context window, and working buffers. */
  memoryBytes: number;
  sampling?: Sampling;
}

// Qwen3 repeats itself when it reasons without any randomness.
const QWEN3_SAMPLING: Sampling = { temperature: 0.6, topP: 0.95, topK: 20 };

/** From the least to the most capable. */
export const CATALOGUE: CatalogueEntry[] = [
  {
    id: "qwen3-4b",
    name: "Qwen3 4B",
    description: "The smallest download. For single tool calls and short chats.",
    repository: "Qwen/Qwen3-4B-GGUF",
    revision: "bc640142c66e1fdd12af0bd68f40445458f3869b",
    file: "Qwen3-4B-Q4_K_M.gguf",
    bytes: 2_497_280_256,
    sha256: "7485fe6f11af29433bc51cab58009521f205840f5b4ae3a32fa7f92e8534fdf5",
    memoryBytes: 4.3e9,
    sampling: QWEN3_SAMPLING,
  },
  {
    id: "qwen3-8b",
    name: "Qwen3 8B",
    description: "Better at tasks of several steps, and slower without a GPU.",
    repository: "Qwen/Qwen3-8B-GGUF",
    revision: "7c41481f57cb95916b40956ab2f0b139b296d974",
    file: "Qwen3-8B-Q4_K_M.gguf",
    bytes: 5_027_783_488,
    sha256: "d98cdcbd03e17ce47681435b5150e34c1417f50b5c0019dd560e4882c5745785",
    memoryBytes: 6.9e9,
    sampling: QWEN3_SAMPLING,
  },
  {
    id: "qwen3-30b-a3b",
    name: "Qwen3 30B-A3B",
    description: "The most capable. Each word uses only a tenth of it, so it suits a CPU too.",
    repository: "Qwen/Qwen3-30B-A3B-GGUF",
    revision: "e4d4bafdfb96a411a163846265362aceb0b9c63a",
    file: "Qwen3-30B-A3B-Q4_K_M.gguf",
    bytes: 18_556_685_824,
    sha256: "0d003f6662faee786ed5da3e31b29c978de5ae5d275c8794c606a7f3c01aa8f5",
    memoryBytes: 20e9,
    sampling: QWEN3_SAMPLING,
  },
];

/** The rest is left to the system, the window and the servers. */
const USABLE_SHARE = 0.7;

export function machineMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
}

export function fitsMemory({ memoryBytes }: CatalogueEntry, memory: number): boolean {
  return memoryBytes <= memory * USABLE_SHARE;
}
