import type { HostEvent, Numbered } from "../../../shared/events.ts";

type Listener = (event: Numbered<HostEvent>) => void;

export class Events {
  #seq = 0;
  readonly #listeners = new Set<Listener>();

  emit(event: HostEvent): void {
    const numbered = { ...event, seq: ++this.#seq };
    for (const listener of this.#listeners) listener(numbered);
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Marks a snapshot as including every event so far. */
  stamp<T extends object>(snapshot: T): Numbered<T> {
    return { ...snapshot, seq: this.#seq };
  }

  /** Resolves once `holds` is true or `signal` aborts, asking now and after every event but a streamed delta. */
  until(holds: () => boolean, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      if (signal?.aborted || holds()) return resolve();
      const finish = (): void => {
        unsubscribe();
        resolve();
      };
      const unsubscribe = this.subscribe(({ type }) => type !== "delta" && holds() && finish());
      signal?.addEventListener("abort", finish);
    });
  }
}
