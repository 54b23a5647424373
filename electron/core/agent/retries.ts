import { setTimeout as sleep } from "node:timers/promises";
import type { Events } from "../base/events.ts";
import type { Masker } from "../base/masker.ts";
import { ModelError } from "../models/model.ts";
import type { Run } from "./run.ts";

const MAX_RETRIES = 3;
const MAX_RETRY_WAIT_MS = 120_000;

/** Asks the model again, with a countdown for the person, while the provider says that it may work later. */
export async function withRetries<T>(
  { events, masker }: { events: Events; masker: Masker },
  run: Run,
  attempt: () => Promise<T>,
): Promise<T> {
  const { chatId, signal } = run;
  for (let retries = 0; ; retries++) {
    try {
      return await attempt();
    } catch (error) {
      if (signal.aborted || !(error instanceof ModelError) || error.retryAfterMs === undefined) throw error;
      const wait = error.retryAfterMs || 1_000 * 2 ** retries;
      // Once the person has seen part of an answer, whether to go on is their choice.
      if (run.answer?.isEmpty === false || retries === MAX_RETRIES || wait > MAX_RETRY_WAIT_MS) throw error;
      events.emit({
        type: "retry",
        chatId,
        retry: { at: Date.now() + wait, attempt: retries + 1, reason: masker.mask(error.message) },
      });
      await sleep(wait, undefined, { signal }).finally(() => events.emit({ type: "retry", chatId, retry: null }));
    }
  }
}
