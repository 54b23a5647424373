import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { DownloadState } from "../../../../shared/builtin.ts";
import { messageOf } from "../../../../shared/errors.ts";
import type { Fetch } from "../../base/network.ts";
import type { CatalogueEntry } from "./catalogue.ts";
import { downloadFile, partialPath, sizeOf } from "./download.ts";

const PROGRESS_INTERVAL_MS = 250;

interface Running {
  bytes: number;
  controller: AbortController;
  done: Promise<void>;
}

/** The folder of models. The files are the only record, so every process and every launch agrees on it. */
export class Downloads {
  readonly #folder: string;
  readonly #fetch: Fetch;
  readonly #onChange: () => void;
  readonly #running = new Map<string, Running>();
  readonly #errors = new Map<string, string>();

  constructor(folder: string, fetch: Fetch, onChange: () => void) {
    this.#folder = folder;
    this.#fetch = fetch;
    this.#onChange = onChange;
  }

  pathOf({ file }: CatalogueEntry): string {
    return join(this.#folder, file);
  }

  stateOf(entry: CatalogueEntry): DownloadState {
    const running = this.#running.get(entry.id);
    if (running) return { status: "downloading", bytes: running.bytes };
    if (sizeOf(this.pathOf(entry)) === entry.bytes) return { status: "ready" };
    const bytes = sizeOf(partialPath(this.pathOf(entry)));
    const error = this.#errors.get(entry.id) ?? null;
    return bytes > 0 || error ? { status: "partial", bytes, error } : { status: "absent" };
  }

  async start(entry: CatalogueEntry): Promise<void> {
    const running = this.#running.get(entry.id);
    if (running?.controller.signal.aborted) return running.done.then(() => this.start(entry));
    if (running || this.stateOf(entry).status === "ready") return running?.done;

    const path = this.pathOf(entry);
    const controller = new AbortController();
    let reportedAt = 0;
    const onProgress = (bytes: number): void => {
      started.bytes = bytes;
      if (bytes < entry.bytes && Date.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
      reportedAt = Date.now();
      this.#onChange();
    };
    const done = downloadFile(entry, path, { fetch: this.#fetch, signal: controller.signal, onProgress })
      .catch((error: unknown) => {
        if (controller.signal.aborted || sizeOf(path) === entry.bytes) return;
        this.#errors.set(entry.id, messageOf(error));
        throw error;
      })
      .finally(() => {
        this.#running.delete(entry.id);
        this.#onChange();
      });
    const started: Running = { bytes: sizeOf(partialPath(path)), controller, done };
    this.#errors.delete(entry.id);
    this.#running.set(entry.id, started);
    this.#onChange();
    return done;
  }

  async cancel(id: string): Promise<void> {
    const running = this.#running.get(id);
    running?.controller.abort();
    await running?.done;
  }

  async remove(entry: CatalogueEntry): Promise<void> {
    await this.cancel(entry.id);
    const path = this.pathOf(entry);
    await Promise.all([path, partialPath(path)].map((file) => rm(file, { force: true })));
    this.#errors.delete(entry.id);
    this.#onChange();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#running.keys()].map((id) => this.cancel(id)));
  }
}
