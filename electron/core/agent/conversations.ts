import type { Decision } from "../../../shared/call.ts";
import type { Attachment, Chat, ChatPage, Part, Switch } from "../../../shared/chat.ts";
import { messageOf } from "../../../shared/errors.ts";
import { type PreparedContent, prepareContent, resultBudget } from "../context/excerpt.ts";
import { fingerprint } from "../fingerprint.ts";
import type { StoredCall } from "../store/calls.ts";
import { checkArguments, parseArguments } from "./arguments.ts";
import { applyRuling, rule } from "./proposal.ts";
import type { Services } from "./services.ts";
import { cancelCall } from "./settle.ts";
import { TurnRunner } from "./turn-runner.ts";

const PAGE_SIZE = 60;
const TITLE_LENGTH = 60;

export interface Draft {
  /** Null starts a chat. */
  chatId: string | null;
  text: string;
  attachments: { server: string; uri: string }[];
  /** Becomes the chat's model. */
  model?: string;
  switchedOff?: Switch[];
}

function titleFrom(text: string): string {
  const line = text
    .slice(0, 2_000)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .toWellFormed();
  const characters = Array.from(new Intl.Segmenter().segment(line), ({ segment }) => segment);
  if (characters.length <= TITLE_LENGTH) return line || "Untitled";
  return `${characters
    .slice(0, TITLE_LENGTH)
    .join("")
    .replace(/ \S{0,15}$/, "")}…`;
}

/** What a person can do in a chat. */
export class Conversations {
  readonly runner: TurnRunner;
  readonly #services: Services;

  constructor(services: Services) {
    this.#services = services;
    this.runner = new TurnRunner(services);
  }

  async #read(server: string, uri: string, budget: number): Promise<{ part: Attachment } & PreparedContent> {
    try {
      const connection = this.#services.servers.get(server);
      const link = await connection.ready();
      const content = prepareContent(await link.read(uri, connection.callSeconds), budget);
      return {
        part: { type: "attachment", server, uri, name: link.resourceName(uri), content: content.ref },
        ...content,
      };
    } catch (error) {
      throw new Error(`Cannot attach ${uri} from "${server}": ${messageOf(error)}`);
    }
  }

  #beginTurn(chatId: string): void {
    const { store } = this.#services;
    if (store.leases.of(chatId)) throw new Error("This chat is still running. Wait for it, or stop it.");
    for (const call of store.calls.unfinished(chatId)) cancelCall(store, call);
    store.turns.begin(chatId);
  }

  /** Resolves once the message is stored. Calls that were waiting in the chat are cancelled. */
  async send({ chatId, text, attachments, model, switchedOff }: Draft): Promise<Chat> {
    const { store, models } = this.#services;
    if (!text.trim() && attachments.length === 0) throw new Error("The message is empty.");
    const chosen = chatId ? store.chats.get(chatId).model : null;
    const budget = resultBudget(models.contextWindow(model ?? chosen));
    const attached = await Promise.all(attachments.map(({ server, uri }) => this.#read(server, uri, budget)));
    const parts: Part[] = attached.map(({ part }) => part);
    if (text.trim()) parts.push({ type: "text", text });

    const id = this.runner.proceed(() => {
      const id = chatId ?? store.chats.create(titleFrom(text.trim() || (attached[0]?.part.name ?? "")));
      this.#beginTurn(id);
      if (model) store.chats.setModel(id, model);
      if (switchedOff) store.chats.setSwitchedOff(id, switchedOff);
      for (const { stored } of attached) store.contents.add(id, stored);
      store.messages.save({ ...store.messages.draft(store.turns.current(id), "user"), parts });
      return id;
    });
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

  async #changesFor(call: StoredCall, decision: Decision): Promise<Partial<StoredCall>> {
    if (decision.action === "deny") {
      const problem = { kind: "denied", message: decision.note?.trim() ?? "" } as const;
      return {
        status: "denied",
        decidedBy: "person",
        reason: "You denied this call.",
        problem,
        finishedAt: Date.now(),
      };
    }
    const reason = decision.scope === "chat" ? "You allowed this tool for this chat." : "You allowed this call.";
    const allowed = { status: "approved", decidedBy: "person", reason, problem: null } as const;
    if (decision.editedArguments === undefined || !call.definition) return allowed;
    const edited = parseArguments(decision.editedArguments);
    if (fingerprint(edited) === fingerprint(call.arguments)) return allowed;
    const warnings = await checkArguments(call.definition, edited);
    return { ...allowed, warnings, arguments: edited, proposedArguments: call.proposedArguments ?? call.arguments };
  }

  /** Skipped when a sign-in since, such as for a parallel call, already covers it. */
  async #signInFor({ server, problem }: StoredCall): Promise<void> {
    if (!server || problem?.kind !== "needs_sign_in") return;
    const { servers } = this.#services;
    const scopes = problem.scopes ?? [];
    if (!(await servers.get(server).account.covers(scopes))) await servers.signIn(server, scopes);
  }

  /** Returns the call's chat. A call is decided once, however many clicks or processes try. */
  async decide(callId: string, decision: Decision): Promise<string> {
    const services = this.#services;
    const { store } = services;
    const call = store.calls.get(callId);
    const changes = await this.#changesFor(call, decision);
    if (decision.action === "allow" && call.status === "awaiting_approval") await this.#signInFor(call);
    return this.runner.proceed(() => {
      if (!call.chatId || !store.calls.advance(callId, "awaiting_approval", changes)) {
        throw new Error(`This call is already decided: it is ${store.calls.get(callId).status.replace("_", " ")}.`);
      }
      if (decision.action === "allow" && decision.scope === "chat") {
        store.grants.add(call);
        for (const other of store.calls.unfinished(call.chatId)) {
          const ruling = rule(services, other);
          if (ruling.action === "allow") store.calls.advance(other.id, "awaiting_approval", applyRuling(ruling));
        }
      }
      return call.chatId;
    });
  }

  page(chatId: string, before?: string): ChatPage {
    const { store } = this.#services;
    const chat = store.chats.get(chatId);
    const streaming = this.runner.streamingMessage(chatId);
    const stored = store.messages.branch(chatId, { limit: PAGE_SIZE, before });
    const messages = stored.map((message) => (message.id === streaming?.id ? structuredClone(streaming) : message));
    const calls = store.calls.ofMessages(messages.map(({ id }) => id));
    return { chat, messages, calls, hasEarlier: Boolean(messages[0]?.parentId) };
  }
}
