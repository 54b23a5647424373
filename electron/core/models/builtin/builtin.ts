import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import type { BuiltinModel } from "../../../../shared/builtin.ts";
import type { ListedModel } from "../../../../shared/settings.ts";
import type { Fetch } from "../../base/network.ts";
import { type Model, ModelError } from "../model.ts";
import { BUILTIN_CONTEXT_WINDOW } from "../providers.ts";
import { CATALOGUE, type CatalogueEntry, fitsMemory, machineMemory } from "./catalogue.ts";
import { Downloads } from "./downloads.ts";
import { checkModelFile } from "./model-file.ts";
import type { LocalModel } from "./protocol.ts";
import { Runner } from "./runner.ts";

const IDLE_MS = 5 * 60_000;

export interface BuiltinOptions {
  home: string;
  fetch: Fetch;
  /** `overview()` has changed. */
  onChange: () => void;
  catalogue?: CatalogueEntry[];
  memoryBytes?: number;
  idleMs?: number;
}

/** The models that Foyer downloads and runs by itself. Nothing is loaded or started before the first step. */
export class Builtin {
  readonly #folder: string;
  readonly #catalogue: CatalogueEntry[];
  readonly #memoryBytes: number;
  readonly #downloads: Downloads;
  readonly #runner: Runner;

  constructor({ home, fetch, onChange, catalogue = CATALOGUE, memoryBytes, idleMs = IDLE_MS }: BuiltinOptions) {
    this.#folder = join(home, "models");
    this.#catalogue = catalogue;
    this.#memoryBytes = memoryBytes ?? machineMemory();
    this.#downloads = new Downloads(this.#folder, fetch, onChange);
    this.#runner = new Runner(idleMs);
  }

  overview(): BuiltinModel[] {
    const fitting = this.#catalogue.filter((entry) => fitsMemory(entry, this.#memoryBytes));
    return this.#catalogue.map((entry) => ({
      id: entry.id,
      name: entry.name,
      description: entry.description,
      bytes: entry.bytes,
      memoryBytes: entry.memoryBytes,
      fitsMemory: fitting.includes(entry),
      isRecommended: entry === fitting.at(-1),
      state: this.#downloads.stateOf(entry),
    }));
  }

  /** Those that are downloaded. */
  list(): ListedModel[] {
    return this.overview().flatMap(({ id, name, state }) => (state.status === "ready" ? [{ id, name }] : []));
  }

  /** Starts, resumes or joins a download. It also resolves when cancelled: `overview()` tells which it was. */
  async download(id: string): Promise<void> {
    await this.#downloads.start(this.#entry(id));
  }

  /** Keeps what has arrived, for the next download to resume. */
  cancel(id: string): Promise<void> {
    return this.#downloads.cancel(id);
  }

  /** Takes only a catalogue id: a file that a person picked is never deleted. */
  async remove(id: string): Promise<void> {
    const entry = this.#entry(id);
    await this.#runner.unload(this.#downloads.pathOf(entry));
    await this.#downloads.remove(entry);
  }

  /** `modelId` is a catalogue id or the path of a GGUF file. */
  model(modelId: string, { contextWindow = BUILTIN_CONTEXT_WINDOW }: { contextWindow?: number } = {}): Model {
    const runner = this.#runner;
    const locate = (): Promise<Omit<LocalModel, "contextWindow">> => this.#locate(modelId);
    return {
      async *step(request, signal) {
        yield* runner.step({ ...(await locate()), contextWindow }, request, signal);
      },
    };
  }

  async close(): Promise<void> {
    await Promise.all([this.#downloads.close(), this.#runner.close()]);
  }

  #entry(id: string): CatalogueEntry {
    const entry = this.#catalogue.find((candidate) => candidate.id === id);
    if (entry) return entry;
    const ids = this.#catalogue.map((candidate) => candidate.id).join(", ");
    throw new ModelError("unknown_model", `There is no built-in model "${id}". Choose from ${ids}.`);
  }

  async #locate(modelId: string): Promise<Omit<LocalModel, "contextWindow">> {
    if (/[/\\]|\.gguf$/i.test(modelId)) {
      const path = resolve(this.#folder, modelId.replace(/^~(?=[/\\])/, homedir));
      await checkModelFile(path);
      return { name: basename(path), path };
    }
    const entry = this.#entry(modelId);
    const { status } = this.#downloads.stateOf(entry);
    if (status === "downloading") throw new ModelError("setup", `${entry.name} is still downloading. Wait for it.`);
    if (status !== "ready")
      throw new ModelError("setup", `${entry.name} is not downloaded. Download it, or choose another model.`);
    return { name: entry.name, path: this.#downloads.pathOf(entry), sampling: entry.sampling };
  }
}
