import type { Queue, UnsentMessage } from "../../../shared/drafts.ts";
import { requestFor } from "../../../shared/drafts.ts";
import { messageOf } from "../../../shared/errors.ts";
import type { Events } from "../base/events.ts";
import type { Store } from "../store/store.ts";
import type { Conversations } from "./conversations.ts";

type Progress = Pick<Queue, "isLive" | "isSending" | "error">;

const HELD: Progress = { isLive: false, isSending: false, error: null };

/** Sends each chat's queued messages as its turns end, whichever process runs them. */
export class Queues {
  readonly #store: Store;
  readonly #events: Events;
  readonly #conversations: Conversations;
  /** Not stored, so that nothing is sent unasked after a restart. */
  readonly #progress = new Map<string, Progress>();

  constructor(store: Store, events: Events, conversations: Conversations) {
    this.#store = store;
    this.#events = events;
    this.#conversations = conversations;
    events.subscribe((event) => {
      if (event.type === "chat") this.#advance(event.chat.id);
      else if (event.type === "changed_elsewhere") for (const chatId of this.#progress.keys()) this.#advance(chatId);
    });
  }

  #of(chatId: string): Queue {
    return { chatId, messages: this.#store.drafts.queued(chatId), ...(this.#progress.get(chatId) ?? HELD) };
  }

  all(): Queue[] {
    return this.#store.drafts.chatsWithQueues().map((chatId) => this.#of(chatId));
  }

  #update(chatId: string, changes: Partial<Progress>): void {
    const queue = { ...this.#of(chatId), ...changes };
    const { messages, isLive, isSending, error } = queue;
    if (messages.length > 0 || isSending) this.#progress.set(chatId, { isLive, isSending, error });
    else this.#progress.delete(chatId);
    this.#events.emit({ type: "queue", queue });
  }

  add(chatId: string, message: UnsentMessage): void {
    const { messages, isLive } = this.#of(chatId);
    this.#store.drafts.enqueue(chatId, message);
    // Held messages stay held: queueing one more must not send them.
    this.#update(chatId, { isLive: isLive || messages.length === 0, error: null });
    // The turn may have ended while the message was on its way here.
    this.#advance(chatId);
  }

  remove(chatId: string, id: string): void {
    if (!this.#store.drafts.dequeue(id)) throw new Error("That message has already been sent.");
    this.#update(chatId, { error: null });
  }

  /** For when another message replaces the turn that the queued ones followed from. */
  hold(chatId: string): void {
    if (this.#progress.get(chatId)?.isLive) this.#update(chatId, { isLive: false });
  }

  /** The message leaves the queue in the transaction that stores it, so it is sent once or stays. */
  async send(chatId: string, id: string): Promise<void> {
    const { messages, isSending } = this.#of(chatId);
    const message = messages.find((it) => it.id === id);
    if (!message || isSending) return;
    this.#update(chatId, { isSending: true, isLive: true, error: null });
    try {
      await this.#conversations.send({ chatId, ...requestFor(message) }, () => {
        if (!this.#store.drafts.dequeue(id)) throw new Error("That message was withdrawn.");
      });
      this.#update(chatId, { isSending: false });
    } catch (error) {
      this.#update(chatId, { ...HELD, error: messageOf(error) });
    }
    this.#advance(chatId);
  }

  #advance(chatId: string): void {
    const { isLive, isSending } = this.#progress.get(chatId) ?? HELD;
    if (!isLive || isSending) return;
    const status = this.#store.chats.find(chatId)?.status;
    if (status === "running" || status === "needs_approval") return;
    const [next] = this.#store.drafts.queued(chatId);
    if (status === "done" && next) void this.send(chatId, next.id);
    else this.hold(chatId);
  }

  /** Foyer is closing, so no turn may begin. */
  close(): void {
    this.#progress.clear();
  }
}
