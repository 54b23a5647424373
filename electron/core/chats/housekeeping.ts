import { UNDO_MS } from "../../../shared/chat.ts";
import type { TurnRunner } from "../agent/turn-runner.ts";
import type { Events } from "../base/events.ts";
import { cancelCall } from "../calls/call.ts";
import type { HandCalls } from "../calls/hand-calls.ts";
import type { Store } from "../store/store.ts";

const QUIET_MS = 1_500;
/** An Undo that is clicked in its last moment must still arrive in time. */
const ERASE_AFTER_MS = UNDO_MS + 2_000;
const HOUR_MS = 3_600_000;
/** The result of a call made by hand is shown only until the window closes, and few stay open for longer. */
const HAND_RESULT_MS = 24 * HOUR_MS;

interface Services {
  store: Store;
  events: Events;
  runner: TurnRunner;
  handCalls: HandCalls;
}

/** Deletes chats, and does in quiet moments what no one should wait for: indexing and erasing. */
export class Housekeeping {
  readonly #services: Services;
  #timer: NodeJS.Timeout | undefined;
  #hourly: NodeJS.Timeout | undefined;
  #hasDeleted = false;
  #isClosed = false;
  /** Looking for them reads every message's row, so it is done only once a launch and after erasing. */
  #mayHaveLeftovers = false;

  constructor(services: Services) {
    this.#services = services;
  }

  async #erase(deletedBy: number): Promise<void> {
    const { imports, trash, leftovers, fileChanges, space } = this.#services.store;
    imports.abandonOrphans();
    if ((await trash.empty(deletedBy)) || this.#mayHaveLeftovers) {
      await fileChanges.eraseUnusedCopies();
      await leftovers.eraseUnusedPrefixes();
    }
    this.#mayHaveLeftovers = false;
    await leftovers.eraseHandResults(Date.now() - HAND_RESULT_MS);
    await fileChanges.eraseOutsideChats(Date.now() - HAND_RESULT_MS);
    await space.giveBack();
  }

  async #tidy(): Promise<void> {
    const { store } = this.#services;
    try {
      if (!this.#isClosed) await this.#erase(Date.now() - ERASE_AFTER_MS);
      if (!this.#isClosed) await store.index.catchUp();
    } catch {
      // A locked or full database is tried again later, and reported by whatever needs to write.
    }
  }

  /** Any event, such as a streamed word, puts the work off. */
  start(): void {
    this.#timer ??= setTimeout(() => this.#tidy(), QUIET_MS).unref();
    this.#services.events.subscribe(() => this.#timer?.refresh());
    // For a chat that was deleted just before a crash.
    setTimeout(() => {
      this.#mayHaveLeftovers = true;
      void this.#tidy();
    }, ERASE_AFTER_MS).unref();
    // Results come of age also while nothing happens.
    this.#hourly ??= setInterval(() => this.#timer?.refresh(), HOUR_MS).unref();
  }

  /** First ends all that is under way in the chat, in whichever process. */
  async deleteChat(chatId: string): Promise<void> {
    const { store, runner, handCalls } = this.#services;
    const ofApps = store.calls.outsideTurns().filter((call) => call.chatId === chatId);
    await Promise.all(ofApps.map(({ id }) => handCalls.halt(id, "stop")));
    const hide = (): boolean => {
      if (store.leases.of(chatId)) return false;
      for (const call of store.calls.unfinished(chatId)) cancelCall(store, call);
      store.trash.add(chatId);
      return true;
    };
    do {
      await runner.stop(chatId);
      await runner.paused(chatId);
    } while (!store.transaction(hide));
    this.#hasDeleted = true;
    setTimeout(() => this.#tidy(), ERASE_AFTER_MS + 100).unref();
  }

  restoreChat(chatId: string): void {
    const { store } = this.#services;
    if (!store.trash.takeBack(chatId)) throw new Error("That chat has already been erased.");
    store.chats.announce(chatId);
  }

  /** Quitting ends the time for undo. A command has no quiet moments, so it erases what is due here. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    clearInterval(this.#hourly);
    await this.#erase(Date.now() - (this.#hasDeleted ? 0 : ERASE_AFTER_MS)).catch(() => {});
  }
}
