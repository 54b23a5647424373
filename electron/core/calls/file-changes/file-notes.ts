import { messageIdOf } from "../../../../shared/call.ts";
import { messageOf } from "../../../../shared/errors.ts";
import { settlesWithin } from "../../base/waiting.ts";
import type { LocalFolders } from "../../mcp/connection/server-client.ts";
import { readingOf } from "../../policy/reads.ts";
import type { ServerCall, StoredCall } from "../../store/calls.ts";
import { newId } from "../../store/database.ts";
import { copiesOf, type FileState } from "../../store/file-changes.ts";
import type { Store } from "../../store/store.ts";
import { compare, copier } from "./compare.ts";
import { look } from "./file-state.ts";
import { namedPaths } from "./named-paths.ts";
import { MAX_PATHS, placesToNote } from "./places.ts";

/** A folder on a network may never answer. */
const PATIENCE_MS = 20_000;
/** A server that was stopped, or did not answer, may still be writing. */
const GRACE_MS = 3_000;

/** One call's files as they were before it. */
export interface Note {
  /** Call it in the transaction that marks the call as running, so that no crash leaves one without the other. */
  record(): void;
  /** Call it once, however the call ended. It never rejects. */
  compare(): Promise<void>;
}

const NO_FILES: Note = { record() {}, compare: async () => {} };

/** One file, from before the first to after the last of a chat's calls that name it at the same time. */
interface Watch {
  id: string;
  key: string;
  path: string;
  before: Promise<FileState>;
  calls: number;
  mayStillChange: boolean;
  ended?: Promise<void>;
}

interface Noted {
  files: { watch: Watch; before: FileState }[];
  missed?: { path: string; problem: string };
}

/** Notes the files that calls to local servers name, and compares them afterwards. */
export class FileNotes {
  readonly #store: Store;
  readonly #watches = new Map<string, Watch>();
  /** The last note of each server. Calls must reach a server in the order in which they were made. */
  readonly #queues = new Map<string, Promise<unknown>>();
  #recovering: Promise<void> | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Never rejects: what could not be noted is recorded as such. `server` is undefined for a remote one. */
  async take(call: ServerCall, server: LocalFolders | undefined, signal: AbortSignal): Promise<Note> {
    if (!server) return NO_FILES;
    const name = call.target.server;
    const mayChange = !call.definition || !readingOf(call.definition).onlyReads;
    const [first] = mayChange ? namedPaths(call.arguments, [...server.roots, server.cwd], 1) : [];
    const last = this.#queues.get(name);
    if (!last && first === undefined) return NO_FILES;
    const note = Promise.resolve(last).then(() =>
      first === undefined || signal.aborted ? NO_FILES : this.#takeInTime(call, server, signal, first),
    );
    this.#queues.set(name, note);
    await note;
    if (this.#queues.get(name) === note) this.#queues.delete(name);
    return note;
  }

  async #takeInTime(call: ServerCall, server: LocalFolders, signal: AbortSignal, path: string): Promise<Note> {
    const failed = (problem: string): Noted => ({ files: [], missed: { path, problem } });
    const noting = this.#note(call, server, signal).catch((error) =>
      failed(`Foyer could not note this call's files: ${messageOf(error)}.`),
    );
    if (await settlesWithin(noting, PATIENCE_MS, signal)) return this.#noteOf(call, await noting);
    void noting.then((late) => this.#release(late, false));
    return this.#noteOf(call, failed("This call's files took more than 20 seconds to read, so none was noted."));
  }

  async #note({ chatId, arguments: values }: ServerCall, server: LocalFolders, signal: AbortSignal): Promise<Noted> {
    await this.recover();
    const { places, beyondLimit } = await placesToNote(values, server);
    const copy = copier(this.#store.fileChanges.copies);
    const files: Noted["files"] = [];
    for (const path of places) {
      if (signal.aborted) break;
      const key = `${chatId} ${path}`;
      // What an earlier call did must be known before this one can add to it.
      for (let last = this.#watches.get(key); last?.calls === 0; last = this.#watches.get(key)) await this.#end([last]);
      const watch = this.#watches.get(key) ?? {
        id: newId(),
        key,
        path,
        before: look(path).then((seen) => copy(chatId, seen)),
        calls: 0,
        mayStillChange: false,
      };
      this.#watches.set(key, watch);
      watch.calls++;
      files.push({ watch, before: await watch.before });
    }
    const problem = `The call names more than ${MAX_PATHS} paths. This one and those after it were not noted.`;
    return { files, missed: beyondLimit === undefined ? undefined : { path: beyondLimit, problem } };
  }

  #noteOf(call: ServerCall, noted: Noted): Note {
    const { calls, fileChanges, owners } = this.#store;
    let isSent = false;
    return {
      record: () => {
        isSent = true;
        let shown: StoredCall = call;
        while (shown.origin.kind === "app") shown = calls.get(shown.origin.callId);
        const common = {
          chatId: call.chatId,
          setId: shown.turnId ?? shown.id,
          messageId: messageIdOf(shown),
          server: call.target.server,
          owner: owners.self,
          createdAt: Date.now(),
        };
        for (const { watch, before } of noted.files)
          fileChanges.add({ ...common, id: watch.id, path: watch.path, before, after: null });
        if (!noted.missed) return;
        const state = { kind: "unkept", stamp: null, problem: noted.missed.problem } as const;
        fileChanges.add({ ...common, id: newId(), path: noted.missed.path, before: state, after: state });
      },
      compare: async () => {
        const status = await Promise.try(() => calls.get(call.id).status).catch(() => "running");
        await this.#release(noted, isSent && ["running", "in_task", "cancelled", "outcome_unknown"].includes(status));
      },
    };
  }

  async #release({ files }: Noted, mayStillChange: boolean): Promise<void> {
    for (const { watch } of files) {
      watch.calls--;
      watch.mayStillChange ||= mayStillChange;
    }
    const idle = files.map(({ watch }) => watch).filter(({ calls }) => calls === 0);
    if (idle.some((it) => it.mayStillChange)) setTimeout(() => this.#end(idle), GRACE_MS).unref();
    else await settlesWithin(this.#end(idle), PATIENCE_MS);
  }

  /** Compares those that nothing is comparing yet, and waits for all. A row that could not be saved is left to `recover`. */
  async #end(watches: Watch[]): Promise<void> {
    const fresh = watches.filter(({ ended }) => !ended);
    const ended = this.#compare(fresh)
      .catch(() => {})
      .finally(() => {
        for (const { key } of fresh) this.#watches.delete(key);
      });
    for (const watch of fresh) watch.ended = ended;
    await Promise.all(watches.map((watch) => watch.ended));
  }

  async #compare(watches: Watch[]): Promise<void> {
    const { fileChanges } = this.#store;
    const rows = watches.map(({ id }) => fileChanges.find(id));
    const unsent = await Promise.all(watches.filter((_, index) => !rows[index]).map(({ before }) => before));
    await fileChanges.copies.remove(copiesOf(...unsent));
    await compare(
      this.#store,
      rows.filter((row) => row !== undefined),
      { isLate: false },
    );
  }

  /** Compares the files that a process noted and did not live to compare. */
  recover(): Promise<void> {
    this.#recovering ??= this.#compareAbandoned().finally(() => {
      this.#recovering = undefined;
    });
    return this.#recovering;
  }

  async #compareAbandoned(): Promise<void> {
    const { fileChanges, owners } = this.#store;
    const watched = new Set(this.#watches.values().map(({ id }) => id));
    const unwatched = fileChanges.uncompared().filter(({ id }) => !watched.has(id));
    for (const [owner, noted] of Map.groupBy(unwatched, ({ owner }) => owner))
      if (owner === owners.self || !owners.isAlive(owner)) await compare(this.#store, noted, { isLate: true });
  }

  /** Call it once the servers have ended, when nothing can still be writing. */
  async close(): Promise<void> {
    await settlesWithin(Promise.allSettled([this.#recovering, this.#end([...this.#watches.values()])]), PATIENCE_MS);
  }
}
