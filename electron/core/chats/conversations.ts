import type { CallDraft, CallReview, Decision } from "../../../shared/call.ts";
import type { Chat, ChatPage, PagePlace, Part } from "../../../shared/chat.ts";
import type { ContextUse } from "../../../shared/context.ts";
import type { Request } from "../../../shared/ipc.ts";
import { resultBudget } from "../context/excerpt.ts";
import { alreadyDecided, prepareDecision, ruleOnWaiting } from "../calls/decisions.ts";
import { reviewOf } from "../calls/review.ts";
import { Attachments, type Draft, type Gathered, isEmpty } from "./attachments.ts";
import { Branches } from "./branches.ts";
import { contextUse } from "./context-use.ts";
import { pageOf } from "./paging.ts";
import { titleFrom } from "./title.ts";
import type { Services } from "../agent/services.ts";
import { cancelCall } from "../agent/settle.ts";
import { TurnRunner } from "../agent/turn-runner.ts";

/** What a person can do in a chat. */
export class Conversations {
  readonly runner: TurnRunner;
  readonly attachments: Attachments;
  readonly branches: Branches;
  readonly #services: Services;

  constructor(services: Services) {
    this.#services = services;
    this.attachments = new Attachments(services);
    this.branches = new Branches(services, this);
    this.runner = new TurnRunner(services);
  }

  /** A task goes on, and its result reaches the model with the new turn. */
  #beginTurn(chatId: string, notices?: string[]): void {
    const { store } = this.#services;
    this.runner.refuseWhileRunning(chatId);
    for (const call of store.calls.unfinished(chatId)) if (call.status !== "in_task") cancelCall(store, call);
    store.turns.begin(chatId, notices);
  }

  /** Begins a turn with a person's message. Call it inside `runner.proceed`. */
  beginWith(chatId: string, gathered: Gathered, parts: Part[]): void {
    const { store } = this.#services;
    this.#beginTurn(chatId, gathered.notices);
    if (gathered.pins.length > 0) store.chats.setPins(chatId, gathered.pins);
    for (const content of gathered.contents) store.contents.add(chatId, content);
    for (const { server } of gathered.parts) store.sources.add(chatId, server);
    store.messages.save({ ...store.messages.draft(store.turns.current(chatId), "user"), parts });
  }

  /** Resolves once the message is stored. Calls that were waiting in the chat are cancelled. */
  async send(draft: Draft): Promise<Chat> {
    const { store, models } = this.#services;
    const { chatId, text, model, switchedOff, spendingCap } = draft;
    if (isEmpty(draft)) throw new Error("The message is empty.");
    const chosen = chatId ? store.chats.get(chatId).model : null;
    const gathered = await this.attachments.gather(draft, resultBudget(models.contextWindow(model ?? chosen)));
    const parts: Part[] = text.trim() ? [...gathered.parts, { type: "text", text }] : gathered.parts;

    const id = this.runner.proceed(() => {
      const id = chatId ?? store.chats.create(titleFrom(text.trim() || (gathered.parts[0]?.name ?? "")));
      this.beginWith(id, gathered, parts);
      if (model) store.chats.setModel(id, model);
      if (switchedOff) store.chats.setSwitchedOff(id, switchedOff);
      if (spendingCap) store.chats.setSpendingCap(id, spendingCap);
      return id;
    });
    void this.attachments.watchPins(id);
    return store.chats.get(id);
  }

  /** Goes on after the step limit, Stop or a failure. */
  resume(chatId: string): void {
    this.runner.proceed(() => {
      const { status } = this.#services.store.chats.get(chatId);
      if (status === "done" || status === "needs_approval")
        throw new Error("There is nothing to continue in this chat.");
      this.#beginTurn(chatId);
      return chatId;
    });
  }

  /** Returns the chat whose turn goes on, or null for a view's call. */
  async decide(callId: string, decision: Decision): Promise<string | null> {
    const chatId = this.runner.proceed(await prepareDecision(this.#services, callId, decision));
    if (decision.action === "allow" && (decision.always || decision.accepts?.length)) this.releaseWaiting();
    return chatId;
  }

  /** Keeps an edit or a note in progress, which holds its call. Null discards it, and the call is ruled on again. */
  saveDraft(callId: string, draft: CallDraft | null): void {
    const { calls } = this.#services.store;
    if (draft) {
      if (!calls.drafts.save(callId, draft)) throw alreadyDecided(calls.get(callId));
      return;
    }
    this.runner.proceed(() => {
      const { chatId } = calls.get(callId);
      return calls.drafts.remove(callId) && ruleOnWaiting(this.#services, chatId, callId) ? chatId : null;
    });
  }

  /** Has the model summarise the chat so far, and sends only that summary from then on. */
  compact(chatId: string): void {
    this.runner.proceed(() => {
      if (this.#services.store.calls.unfinished(chatId).length > 0)
        throw new Error("This chat has calls that are not finished. Decide or stop them first.");
      this.#beginTurn(chatId);
      return chatId;
    }, "compact");
  }

  contextUse(request: Request<"chat.context">): Promise<ContextUse> {
    return contextUse(this.#services, request);
  }

  review(callId: string): CallReview {
    return reviewOf(this.#services, this.#services.store.calls.get(callId));
  }

  /** After the person has changed the rules or accepted a change, in every chat and in views outside one. */
  releaseWaiting(): void {
    const chatIds = new Set(this.#services.store.calls.waiting().map(({ chatId }) => chatId));
    for (const chatId of chatIds) this.runner.proceed(() => (ruleOnWaiting(this.#services, chatId) ? chatId : null));
  }

  page(chatId: string, place: PagePlace = {}): ChatPage {
    return pageOf(this.#services.store, chatId, place, this.runner.streamingMessage(chatId));
  }
}
