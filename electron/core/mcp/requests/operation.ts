/** One thing that Foyer wants of a server, over however many requests. Its clock stops while a person thinks. */
export class Errand {
  readonly callId: string | null;
  readonly chatId: string | null;
  /** Aborts when the caller gives up, time runs out, or the errand is over. */
  readonly signal: AbortSignal;
  taskId: string | undefined;
  hasTimedOut = false;
  readonly #controller = new AbortController();
  readonly #timer: NodeJS.Timeout;
  #pauses = 0;

  constructor({ callId = null, chatId = null, signal, seconds }: ErrandOptions) {
    this.callId = callId;
    this.chatId = chatId;
    this.signal = AbortSignal.any([signal, this.#controller.signal]);
    this.#timer = setTimeout(() => {
      if (this.isPaused) return;
      this.hasTimedOut = true;
      this.#controller.abort("The time limit passed.");
    }, seconds * 1_000);
  }

  get isPaused(): boolean {
    return this.#pauses > 0;
  }

  /** Starts the time limit again. */
  extend(): void {
    if (!this.signal.aborted) this.#timer.refresh();
  }

  async pausedFor<T>(answer: Promise<T>): Promise<T> {
    this.#pauses++;
    return answer.finally(() => {
      this.#pauses--;
      this.extend();
    });
  }

  end(): void {
    clearTimeout(this.#timer);
    this.#controller.abort("It is over.");
  }
}

export interface ErrandOptions {
  callId?: string | null;
  chatId?: string | null;
  signal: AbortSignal;
  seconds: number;
}
