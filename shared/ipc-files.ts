import { z } from "zod";
import type { ChangeSet, FileDiff, RevertOutcome } from "./file-changes.ts";
import { id } from "./ipc-fields.ts";

export const fileRequests = {
  /** Of a chat, or of a call that was made by hand. */
  "files.list": z.strictObject({ ownerId: id }),
  "files.diff": z.strictObject({ changeId: id }),
  "files.revert": z.strictObject({ changeIds: z.array(id).max(100_000) }),
};

export interface FileResponses {
  "files.list": ChangeSet[];
  "files.diff": FileDiff;
  "files.revert": RevertOutcome[];
}
