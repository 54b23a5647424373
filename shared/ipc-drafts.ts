import { z } from "zod";
import type { ChatDraft, DraftedFile, Preview, SavedDraft } from "./drafts.ts";

const id = z.string().min(1).max(200);
/** The core reads only these fields. The rest goes back to the window as it came, and is checked when it is sent. */
const message = z.looseObject({ files: z.array(z.looseObject({ id })), prompt: z.looseObject({ id }).nullable() });
const saved = message.extend({ queued: z.array(message) });
const draft = z.custom<SavedDraft>((value) => saved.safeParse(value).success, "It is not a draft");

export const draftRequests = {
  /** For a window that has just opened. Files that no draft names are deleted. */
  "drafts.restore": z.strictObject({}),
  "drafts.save": z.strictObject({
    drafts: z.array(z.strictObject({ chatId: id.nullable(), draft: draft.nullable() })),
  }),
  /** Keeps a copy of a local file. Rejects, with the reason, one that cannot be used. */
  "drafts.addFile": z.strictObject({ name: z.string().min(1).max(1_000), bytes: z.instanceof(Uint8Array) }),
  "drafts.previewFile": z.strictObject({ id }),
};

export interface DraftResponses {
  "drafts.restore": ChatDraft[];
  "drafts.addFile": DraftedFile;
  "drafts.previewFile": Preview;
}
