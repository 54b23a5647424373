import { messageOf } from "../../../../shared/errors.ts";
import type { Copies } from "../../store/copies.ts";
import { type ComparedChange, copiesOf, type FileState, type StoredChange } from "../../store/file-changes.ts";
import type { Store } from "../../store/store.ts";
import { arrivalOf, departureOf, isSame, look, type Seen } from "./file-state.ts";

const MAX_TOTAL_BYTES = 100 * 1024 * 1024;

/** Makes durable copies of one call's files, up to the limit. A file that it cannot copy is given the reason. */
export function copier(copies: Copies): (chatId: string | null, seen: Seen) => Promise<FileState> {
  let room = MAX_TOTAL_BYTES;
  return async (chatId, { state, bytes }) => {
    if (!bytes || !("hash" in state)) return state;
    const unkept = (problem: string): FileState => ({ kind: "unkept", stamp: state.stamp, problem });
    if (bytes.length > room) return unkept("The call's files are too large to keep. Together, the limit is 100 MB.");
    room -= bytes.length;
    return copies.add(chatId, bytes).then(
      (copy) => ({ ...state, copy }),
      (error) => unkept(`Foyer could not keep a copy: ${messageOf(error)}.`),
    );
  };
}

/** The change that this one goes on from: the file's last in the same turn, if nothing else has touched it since. */
function continued({ fileChanges }: Store, { id, path, setId, before }: StoredChange): StoredChange | undefined {
  const last = fileChanges.ofPath(path).findLast((it) => it.id !== id);
  const isOpen = last?.setId === setId && last.revertedAt === null && last.comparedLateAt === null;
  return isOpen && last.after && isSame(last.after, before) ? last : undefined;
}

/** Returns the copies that are no longer needed. */
function save(store: Store, { id, after }: ComparedChange, isChange: boolean, lateAt: number | null): string[] {
  const { fileChanges } = store;
  const noted = fileChanges.find(id);
  // Its chat was erased, or another process compared it first.
  if (!noted || noted.after) return copiesOf(after);
  const earlier = isChange && lateAt === null ? continued(store, noted) : undefined;
  if (isChange && !earlier) {
    fileChanges.setAfter(id, after, lateAt);
    return [];
  }
  fileChanges.remove(noted);
  if (!earlier) return copiesOf(noted.before, after);
  if (isSame(earlier.before, after)) {
    fileChanges.remove(earlier);
    return copiesOf(earlier.before, earlier.after, noted.before, after);
  }
  fileChanges.setAfter(earlier.id, after, null);
  return copiesOf(earlier.after, noted.before);
}

/** Compares noted files with the disk. Of those that are as they were, nothing is kept. */
export async function compare(store: Store, noted: StoredChange[], { isLate }: { isLate: boolean }): Promise<void> {
  if (noted.length === 0) return;
  const { copies } = store.fileChanges;
  const copy = copier(copies);
  const compared: ComparedChange[] = [];
  for (const change of noted) {
    const seen = await look(change.path);
    compared.push({
      ...change,
      after: isSame(change.before, seen.state) ? seen.state : await copy(change.chatId, seen),
    });
  }
  const departures = new Set(compared.map(departureOf));
  const isNewFolder = (it: ComparedChange): boolean =>
    it.before.kind === "absent" && it.after.kind === "folder" && !departures.has(arrivalOf(it));
  const lateAt = isLate ? Date.now() : null;
  const unused = store.transaction(() =>
    compared.flatMap((it) => save(store, it, !isSame(it.before, it.after) && !isNewFolder(it), lateAt)),
  );
  await copies.remove(unused);
}
