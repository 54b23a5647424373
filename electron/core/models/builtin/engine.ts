import { availableParallelism } from "node:os";
import {
  getLlama,
  InsufficientMemoryError,
  type Llama,
  type LlamaContextSequence,
  LlamaLogLevel,
} from "node-llama-cpp";
import { messageOf } from "../../../../shared/errors.ts";
import { ModelError } from "../model.ts";
import type { LocalModel, Sampling } from "./protocol.ts";
import { useSystemAllocator } from "./system-allocator.ts";

export interface Engine {
  name: string;
  sequence: LlamaContextSequence;
  /** The chosen window, or the one that the model was trained for if that is smaller. */
  contextWindow: number;
  sampling: Sampling;
}

async function startLlama(log: (line: string) => void): Promise<Llama> {
  useSystemAllocator();
  try {
    return await getLlama({
      // Only the binaries that came with Foyer: nothing is ever fetched or compiled.
      build: "never",
      skipDownload: true,
      progressLogs: false,
      logLevel: LlamaLogLevel.error,
      logger: (_level, line) => log(line),
    });
  } catch (error) {
    const advice = "Connect to a local server, such as Ollama or llama-server, instead.";
    throw new ModelError("setup", `The built-in engine does not run on this system (${messageOf(error)}). ${advice}`);
  }
}

function explainLoadFailure({ name, path, contextWindow }: LocalModel, error: unknown, logged: string[]): ModelError {
  const reason = logged[0] ?? messageOf(error);
  if (error instanceof InsufficientMemoryError || /allocate|memory|too large/i.test(`${logged} ${messageOf(error)}`)) {
    return new ModelError(
      "setup",
      `There is not enough memory for ${name} with a context of ${contextWindow} tokens. ` +
        "Close other programs, lower the provider's contextWindow, or choose a smaller model.",
    );
  }
  return new ModelError(
    "setup",
    `Cannot load ${path}: it is damaged, or of a kind that Foyer cannot run. ` +
      `Download it again, or choose another model. The engine said: ${reason.slice(0, 300)}`,
  );
}

export async function loadEngine(local: LocalModel): Promise<Engine> {
  const logged: string[] = [];
  const llama = await startLlama((line) => {
    // Foyer quotes the end of stderr after a crash.
    console.error(line);
    if (line.trim()) logged.push(line.trim());
  });
  // The library uses at least four threads, and more threads than cores spend their time waiting for each other.
  llama.maxThreads = Math.max(1, Math.min(llama.cpuMathCores, availableParallelism()));
  try {
    const model = await llama.loadModel({
      modelPath: local.path,
      gpuLayers: { fitContext: { contextSize: local.contextWindow } },
    });
    const contextWindow = Math.min(local.contextWindow, model.trainContextSize || local.contextWindow);
    const context = await model.createContext({ contextSize: contextWindow, threads: llama.maxThreads });
    const sampling = local.sampling ?? { temperature: 0 };
    return { name: local.name, sequence: context.getSequence(), contextWindow, sampling };
  } catch (error) {
    throw explainLoadFailure(local, error, logged);
  }
}
