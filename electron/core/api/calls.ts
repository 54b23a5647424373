import type { CallDecision, Refusal } from "../../../shared/batch/drafts.ts";
import type { AuditEntry, Call, CallDraft, CallReview, Decision } from "../../../shared/call.ts";
import type { Content } from "../../../shared/content.ts";
import type { FileWrite } from "../../../shared/file-write.ts";
import type { Request, Responses } from "../../../shared/ipc.ts";
import type { JsonObject } from "../../../shared/json.ts";
import type { Question } from "../../../shared/question.ts";
import { parseArguments } from "../calls/arguments.ts";
import { fileWriteOf } from "../calls/file-write.ts";
import { reviewOf } from "../calls/review.ts";
import { reviewAll } from "../calls/review-all.ts";
import { auditJson } from "../chats/export/export.ts";
import type { Pieces } from "../chats/export/pieces.ts";
import { contentText } from "../context/content-text.ts";
import type { Host } from "../host.ts";
import { sharesFiles } from "../mcp/launch/shares-files.ts";
import { toolContent } from "../mcp/requests/content.ts";
import { isServerCall } from "../store/calls.ts";

/** Deciding calls, making them by hand, reading their results, and answering servers' questions. */
export class CallsApi {
  readonly #host: Host;

  constructor(host: Host) {
    this.#host = host;
  }

  get(callId: string): Call {
    return this.#host.store.calls.get(callId);
  }

  /** Those of the chat's turn that wait for a person, oldest first. */
  waitingIn(chatId: string): Call[] {
    return this.#host.store.calls.unfinished(chatId).filter(({ status }) => status === "awaiting_approval");
  }

  nextWaitingIn(chatId: string): Call | undefined {
    return this.#host.store.calls.first(chatId, "awaiting_approval");
  }

  review(callId: string): CallReview {
    const call = this.#host.store.calls.get(callId);
    if (!isServerCall(call)) throw new Error("This call reaches no server, so there is nothing to decide.");
    return reviewOf(this.#host, this.#host.scopes.of(call.chatId), call);
  }

  /** For the person alone: the file that a waiting call would write, as it is now. */
  fileWrite(callId: string): FileWrite | null {
    const call = this.#host.store.calls.get(callId);
    if (!isServerCall(call) || call.status !== "awaiting_approval") return null;
    const server = this.#host.servers.find(call.target.server)?.describe();
    return server && sharesFiles(server) ? fileWriteOf(call) : null;
  }

  /** Returns the chat whose turn goes on, or null for an App's call. */
  decide(callId: string, decision: Decision): Promise<string | null> {
    return this.#host.decisions.decide(callId, decision);
  }

  /** In the order of the ids. The process goes on answering meanwhile. */
  reviewAll(callIds: string[]): Promise<(CallReview | Refusal)[]> {
    return reviewAll(this.#host, callIds);
  }

  /** Returns the decisions that were refused, whose calls go on waiting. */
  decideAll(decisions: CallDecision[]): Promise<Refusal[]> {
    return this.#host.decisions.decideAll(decisions);
  }

  leaveOut(callIds: string[], isLeftOut: boolean): void {
    this.#host.decisions.leaveOut(callIds, isLeftOut);
  }

  saveDraft(callId: string, draft: CallDraft | null): void {
    this.#host.decisions.saveDraft(callId, draft);
  }

  /** Returns as soon as the call is stored. Events tell of the rest. */
  async start(server: string, tool: string, argumentsText: string): Promise<Call> {
    return (await this.#host.handCalls.start(server, tool, argumentsText)).call;
  }

  /** The same, to its end. `answer` is the server's result, if it gave one. */
  async run(
    server: string,
    tool: string,
    argumentsText: string,
  ): Promise<{ call: Call; answer?: { result: JsonObject; text: string } }> {
    const started = await this.#host.handCalls.start(server, tool, argumentsText);
    const result = await started.result;
    return { call: this.get(started.call.id), answer: result && { result, text: contentText(toolContent(result)) } };
  }

  cancel(callId: string): Promise<void> {
    return this.#host.handCalls.halt(callId, "stop");
  }

  content(id: string): Content {
    return this.#host.store.contents.get(id);
  }

  contentJson(id: string): string {
    return this.#host.store.contents.json(id);
  }

  /** The first image in some content, as the scaled copy that a model is sent. */
  picture(id: string): string | null {
    const image = this.#host.store.contents
      .excerpts([id])
      .get(id)
      ?.find((part) => part.type === "image");
    return image ? `data:${image.mimeType};base64,${image.data}` : null;
  }

  /** Everything that waits for a person or for a task. */
  inbox(): Responses["inbox.get"] {
    const { store, events } = this.#host;
    const [calls, questions] = [store.calls.waiting(), this.questions()];
    const chatIds = new Set([...calls, ...questions].flatMap(({ chatId }) => chatId ?? []));
    return events.stamp({ calls, questions, chats: [...chatIds].map((id) => store.chats.get(id)) });
  }

  questions(): Question[] {
    return this.#host.questions.list();
  }

  /** A form's `content` is JSON text. */
  reply({ questionId, action, content = "", text }: Request<"inbox.reply">): Promise<void> {
    return this.#host.questions.reply(
      questionId,
      action === "accept" ? { action, content: parseArguments(content), text } : { action },
    );
  }

  /** The latest first. */
  audit(query: { search: string; before?: string; limit?: number }): AuditEntry[] {
    return this.#host.store.calls.audit(query);
  }

  exportAudit(search: string): Pieces {
    return auditJson(this.#host.store, search);
  }
}
