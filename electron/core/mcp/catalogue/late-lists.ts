import { settlesWithin } from "../../base/waiting.ts";

const PATIENCE_MS = 300;
const KEPT_MS = 30_000;

interface Late {
  version: number;
  list: Promise<unknown>;
  /** Infinite while it is on its way. */
  keptUntil: number;
}

/** Keeps one server's slow lists for whoever asks next, so that no one has to wait for them. */
export class LateLists {
  readonly #late = new Map<string, Late>();
  readonly #onArrival: () => void;

  constructor(onArrival: () => void) {
    this.#onArrival = onArrival;
  }

  /** Throws if the list is not there in a moment. A late list of another `version` is out of date. */
  async listWithoutWaiting<T>(kind: string, version: number, load: () => Promise<T>): Promise<T> {
    const known = this.#late.get(kind);
    const isKept = known?.version === version && known.keptUntil > Date.now();
    const late = isKept ? known : { version, list: load(), keptUntil: Number.POSITIVE_INFINITY };
    const ended = Promise.allSettled([late.list]);
    if (await settlesWithin(ended, PATIENCE_MS)) return late.list as Promise<T>;
    if (!isKept) {
      this.#late.set(kind, late);
      void ended.then(() => {
        late.keptUntil = Date.now() + KEPT_MS;
        this.#onArrival();
      });
    }
    throw new Error("It has not answered yet. Its items will appear when it does.");
  }
}
