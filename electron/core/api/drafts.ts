import type { ChatDraft, DraftedFile, Preview, Queue, UnsentMessage } from "../../../shared/drafts.ts";
import type { Numbered } from "../../../shared/events.ts";
import { previewContent } from "../context/excerpt.ts";
import type { Host } from "../host.ts";
import type { LocalFile } from "../media/local-file.ts";
import { fileContent } from "../media/local-file.ts";

/** Messages that are not sent yet, and the files that go with them. */
export class DraftsApi {
  readonly #host: Host;

  constructor(host: Host) {
    this.#host = host;
  }

  restore(): ChatDraft[] {
    return this.#host.store.drafts.restore();
  }

  save(drafts: ChatDraft[]): void {
    this.#host.store.drafts.save(drafts);
  }

  queues(): Numbered<{ queues: Queue[] }> {
    return this.#host.events.stamp({ queues: this.#host.queues.all() });
  }

  /** It is sent when the chat's turn is done. */
  enqueue(chatId: string, message: UnsentMessage): void {
    this.#host.queues.add(chatId, message);
  }

  withdraw(chatId: string, messageId: string): void {
    this.#host.queues.remove(chatId, messageId);
  }

  sendQueued(chatId: string, messageId: string): Promise<void> {
    return this.#host.queues.send(chatId, messageId);
  }

  async addFile({ name, bytes }: LocalFile): Promise<DraftedFile> {
    const { content, ...estimate } = await this.#preview({ name, bytes });
    return { ...estimate, id: this.#host.store.drafts.addFile(name, bytes), name, size: bytes.length };
  }

  previewFile(id: string): Promise<Preview> {
    return this.#preview(this.#host.store.drafts.file(id));
  }

  async #preview(file: LocalFile): Promise<Preview & { mimeType: string }> {
    const { content, mimeType, problems } = fileContent(file);
    const preview = await previewContent(content, this.#host.models.contextWindow(null));
    return { ...preview, mimeType, problems: [...problems, ...preview.problems] };
  }
}
