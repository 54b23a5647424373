import { readFile } from "node:fs/promises";
import type { ChatDraft, DraftedFile, Preview, Queue, UnsentMessage } from "../../../shared/drafts.ts";
import { checkFileSize } from "../../../shared/drafts.ts";
import { messageOf } from "../../../shared/errors.ts";
import type { Numbered } from "../../../shared/events.ts";
import { previewContent } from "../context/excerpt.ts";
import type { Host } from "../host.ts";
import type { LocalFile } from "../media/local-file.ts";
import { fileContent } from "../media/local-file.ts";
import { findInside, realFolder } from "../scope/folder/inside.ts";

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

  async addProjectFile(project: string, path: string): Promise<DraftedFile> {
    const { folder } = this.#host.scopes.ofNewChat({ project }).project ?? {};
    if (!folder) throw new Error(`Cannot attach ${path}: the project "${project}" has no folder.`);
    const found = await findInside(await realFolder(folder), path).catch((error) => {
      throw new Error(`Cannot attach ${path}: ${messageOf(error)}.`);
    });
    if (!found) throw new Error(`Cannot attach ${path}: the project's folder has no such file.`);
    checkFileSize(path, found.size);
    return this.addFile({ name: path, bytes: await readFile(found.place) });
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
