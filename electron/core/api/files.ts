import type { ChangeSet, FileDiff, RevertOutcome } from "../../../shared/file-changes.ts";
import { type Change, changeSets, changesWithIds, diffOf } from "../calls/file-changes/change-sets.ts";
import type { Host } from "../host.ts";

/** The files that calls changed: listing, showing and reverting them. */
export class FilesApi {
  readonly #host: Host;

  constructor(host: Host) {
    this.#host = host;
  }

  /** Of a chat, or of a call that was made by hand. Oldest first. */
  async list(ownerId: string): Promise<ChangeSet[]> {
    const { store, fileNotes } = this.#host;
    await fileNotes.recover();
    return store.snapshot(() => changeSets(store, ownerId));
  }

  /** Throws unless it is a chat, or a call that was made by hand and changed files. */
  requireOwner(id: string): void {
    const { chats, fileChanges } = this.#host.store;
    if (fileChanges.of(id)[0]?.chatId !== null) chats.get(id);
  }

  /** The id that the changes of the chat's latest turn have as a set. */
  latestSetOf(chatId: string): string {
    return this.#host.store.turns.current(chatId).id;
  }

  diff(changeId: string): Promise<FileDiff> {
    const { store } = this.#host;
    return diffOf(store, changesWithIds(store, [changeId])[0] as Change);
  }

  /** Rejects while the chat's turn runs. A file that is refused has its reason among the outcomes. */
  async revert(changeIds: string[]): Promise<RevertOutcome[]> {
    await this.#host.fileNotes.recover();
    return (await import("../calls/file-changes/revert.ts")).revert(this.#host, changeIds);
  }
}
