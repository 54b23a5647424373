import type { ChangeSet, FileChange, FileDiff } from "../../../../shared/file-changes.ts";
import { formatBytes } from "../../../../shared/format.ts";
import { decodeText } from "../../base/text.ts";
import type { ComparedChange, FileState } from "../../store/file-changes.ts";
import type { Store } from "../../store/store.ts";
import { arrivalOf, departureOf, hashOf } from "./file-state.ts";

/** What a person sees as one change. For a move, `from` is what became of the place that the file left. */
export type Change = ComparedChange & { from?: ComparedChange };

function withMovesJoined(rows: ComparedChange[]): Change[] {
  const keyOf = (row: ComparedChange, stamp: string | null): string | null =>
    stamp && `${row.setId} ${row.revertedAt === null} ${stamp}`;
  const departures = new Map(rows.map((row) => [keyOf(row, departureOf(row)), row]));
  departures.delete(null);
  const changes = rows.map((row): Change => {
    const key = keyOf(row, arrivalOf(row));
    const from = departures.get(key);
    if (!from || from.path === row.path) return row;
    departures.delete(key);
    return { ...row, from };
  });
  const joined = new Set(changes.map(({ from }) => from?.id));
  return changes.filter(({ id }) => !joined.has(id));
}

/** Oldest first. */
export function changesWithIds({ fileChanges }: Store, ids: string[]): Change[] {
  const rows = ids.map((id) => fileChanges.find(id));
  const owners = new Set(rows.flatMap((row) => row?.chatId ?? row?.setId ?? []));
  const wanted = new Set(ids);
  const changes = [...owners]
    .flatMap((id) => withMovesJoined(fileChanges.of(id)))
    .filter(({ id }) => wanted.delete(id));
  for (const id of wanted) throw new Error(`There is no change of a file with the id "${id}".`);
  return changes;
}

/** A move is reverted by moving back. Anything else needs both versions, so that a revert never destroys the only one. */
export function problemOf({ before, after, from }: Change): string | null {
  if (from) return null;
  for (const state of [before, after]) if (state.kind === "unkept") return state.problem;
  return before.kind === "folder" || after.kind === "folder" ? "It is a folder, of which Foyer keeps no copy." : null;
}

function kindOf({ before, after, from }: Change): FileChange["kind"] {
  if (from) return "moved";
  if ([before, after].some((state) => state.kind === "unkept" && state.stamp === null)) return "unknown";
  return before.kind === "absent" ? "created" : after.kind === "absent" ? "deleted" : "changed";
}

function described(change: Change): FileChange {
  const { id, path, from, server, comparedLateAt, revertedAt } = change;
  const [kind, problem] = [kindOf(change), problemOf(change)];
  return { id, path, kind, movedFrom: from?.path ?? null, server, problem, comparedLateAt, revertedAt };
}

/** Of a chat, or of a call that was made by hand. Oldest first. */
export function changeSets({ fileChanges, turns, tree }: Store, ownerId: string): ChangeSet[] {
  const changes = withMovesJoined(fileChanges.of(ownerId));
  const chatId = changes[0]?.chatId;
  const ends = chatId ? fileChanges.turnEnds(chatId) : undefined;
  const turn = chatId ? turns.current(chatId) : undefined;
  // A retry from the middle of a turn leaves part of it on another branch.
  const sets = Map.groupBy(changes, (it) => (tree.isLeft(it.messageId) ? `${it.setId}-left` : it.setId));
  return [...sets].map(([id, files]) => {
    const { setId, messageId } = files[0] as Change;
    return {
      id,
      afterMessageId: id === setId ? (ends?.get(id) ?? messageId) : null,
      isOnOtherBranch: id !== setId,
      isUnderWay: id === turn?.id && (turn.status === "running" || turn.status === "needs_approval"),
      files: files.map(described),
    };
  });
}

export async function bytesOf({ fileChanges }: Store, state: FileState): Promise<Buffer> {
  if (!("hash" in state)) return Buffer.alloc(0);
  const bytes = await fileChanges.copies.read(state.copy ?? "").catch(() => null);
  if (!bytes || (await hashOf(bytes)) !== state.hash) throw new Error("Foyer's copy of it is missing or damaged.");
  return bytes;
}

export async function diffOf(store: Store, change: Change): Promise<FileDiff> {
  const { before, after, from } = change;
  if (from) return { texts: null, notes: [`Moved from ${from.path}.`] };
  if (problemOf(change)) return { texts: null, notes: [] };
  const notes: string[] = [];
  if (before.kind === "link") notes.push("It was a symbolic link, whose target is shown.");
  if (after.kind === "link") notes.push("It became a symbolic link, whose target is shown.");
  if (before.kind === "file" && after.kind === "file" && before.mode !== after.mode)
    notes.push(`Its mode went from ${before.mode.toString(8)} to ${after.mode.toString(8)}.`);
  const [old, current] = await Promise.all([bytesOf(store, before), bytesOf(store, after)]);
  const [oldText, newText] = [decodeText(old), decodeText(current)];
  if (oldText === undefined || newText === undefined)
    notes.push(`It is not text, and went from ${formatBytes(old.length)} to ${formatBytes(current.length)}.`);
  else if (oldText !== newText) return { texts: { before: oldText, after: newText }, notes };
  else if (!old.equals(current)) notes.push("Only its encoding changed, or bytes that are not text.");
  else if (old.length === 0) notes.push("The file is empty.");
  return { texts: null, notes };
}
