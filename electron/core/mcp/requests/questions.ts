import type { Question, QuestionBody, QuestionReply } from "../../../../shared/question.ts";
import { newId } from "../../store/database.ts";

const MAX_OPEN_PER_SERVER = 20;

export type Asker = Pick<Question, "server" | "chatId" | "callId">;

/** The questions that servers are waiting on. */
export class Questions {
  readonly #open = new Map<string, { question: Question; settle(reply: QuestionReply): void }>();
  readonly #onChange: () => void;
  readonly #openLink: (url: string) => Promise<void>;

  constructor(onChange: () => void, openLink: (url: string) => Promise<void>) {
    this.#onChange = onChange;
    this.#openLink = openLink;
  }

  list(): Question[] {
    return Array.from(this.#open.values(), ({ question }) => question);
  }

  /** Resolves as cancelled when `signal` aborts. */
  ask(asker: Asker, body: QuestionBody, signal: AbortSignal): Promise<QuestionReply> {
    const isFlooding = this.list().filter(({ server }) => server === asker.server).length >= MAX_OPEN_PER_SERVER;
    if (signal.aborted || isFlooding) return Promise.resolve({ action: "cancel" });
    const question: Question = { ...body, ...asker, id: newId(), createdAt: Date.now() };
    return new Promise((resolve) => {
      const cancel = (): void => settle({ action: "cancel" });
      const settle = (reply: QuestionReply): void => {
        signal.removeEventListener("abort", cancel);
        if (this.#open.delete(question.id)) this.#onChange();
        resolve(reply);
      };
      signal.addEventListener("abort", cancel);
      this.#open.set(question.id, { question, settle });
      this.#onChange();
    });
  }

  /** Rejects, leaving the question open, when a form's answer does not fit it. */
  async reply(id: string, reply: QuestionReply): Promise<void> {
    const open = this.#open.get(id);
    if (!open) throw new Error("The server is no longer waiting for this answer.");
    const { question, settle } = open;
    if (reply.action !== "accept") return settle({ action: reply.action });
    if (question.kind === "url") {
      await this.#openLink(question.url);
      return settle({ action: "accept" });
    }
    if (question.kind !== "form") return settle({ action: "accept", text: reply.text });
    const content = reply.content ?? {};
    const verdict = (await import("../../base/schema-check.ts")).checkAgainst(question.schema, content, {
      checksFormats: true,
    });
    if (verdict.status === "invalid") throw new Error(`The answer does not fit the form: ${verdict.reason}.`);
    settle({ action: "accept", content });
  }
}
