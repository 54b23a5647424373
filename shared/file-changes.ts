import { plural } from "./format.ts";

/** Stands in the audit trail where a server's name would, for a revert. */
export const REVERTER = "@foyer";

export const COVERAGE = "This covers only the files that a call names, not what a command or a server changes besides.";

/** What calls did to one file. Calls in a row make one change, unless something else changed the file between them. */
export interface FileChange {
  id: string;
  /** Without links in its folders. For a move, where the file went. */
  path: string;
  /** `unknown` is a file that could not be noted or compared. */
  kind: "created" | "changed" | "deleted" | "moved" | "unknown";
  movedFrom: string | null;
  server: string;
  /** Why it cannot be reverted, such as that it was too large to keep. */
  problem: string | null;
  /** Set when Foyer was interrupted and compared the file only at this time, so the change may hold others' edits. */
  comparedLateAt: number | null;
  revertedAt: number | null;
}

/** The changes of one turn, or of one call that was made by hand. Oldest first. */
export interface ChangeSet {
  id: string;
  /** The turn's last message. Null outside a chat, and for changes that were made on another branch. */
  afterMessageId: string | null;
  isOnOtherBranch: boolean;
  /** The turn runs, or waits for an approval. */
  isUnderWay: boolean;
  files: FileChange[];
}

export interface FileDiff {
  /** Null unless both versions are text that was kept. A missing file is empty. */
  texts: { before: string; after: string } | null;
  /** What the texts do not show, such as a new mode. */
  notes: string[];
}

export interface RevertOutcome {
  id: string;
  path: string;
  status: "reverted" | "already_reverted" | "refused";
  reason: string | null;
}

/** Such as "2 files changed". */
export function describeChanges(files: FileChange[]): string {
  const count = (some: FileChange[]): number => new Set(some.map(({ path }) => path)).size;
  const changed = count(files.filter(({ kind }) => kind !== "unknown"));
  const unchecked = files.some(({ kind }) => kind === "unknown");
  if (changed === 0) return "Files could not be checked";
  return `${plural(changed, "file")} changed${unchecked ? ", and others could not be checked" : ""}`;
}

export function canRevert({ problem, revertedAt }: FileChange): boolean {
  return problem === null && revertedAt === null;
}

export function describeLateness(comparedAt: number): string {
  const time = new Date(comparedAt).toLocaleString();
  return `Foyer was interrupted during the call, and compared this file only on ${time}. The change may include other edits made until then.`;
}
