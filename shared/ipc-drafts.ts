import { z } from "zod";
import type { ChatDraft, DraftedFile, Preview, SavedDraft } from "./drafts.ts";
import { type Queue, requestFor, type UnsentMessage } from "./drafts.ts";
import type { Numbered } from "./events.ts";
import { id, inChat, messageFields } from "./ipc-fields.ts";

/** The core reads only these fields. The rest goes back to the window as it came, and is checked when it is sent. */
const message = z.looseObject({ files: z.array(z.looseObject({ id })), prompt: z.looseObject({ id }).nullable() });
const draft = z.custom<SavedDraft>((value) => message.safeParse(value).success, "It is not a draft");
/** The core sends it by itself, so it is checked now as a sent message would be. */
const queued = z
  .custom<UnsentMessage>((value) => message.safeParse(value).success, { error: "It is not a message", abort: true })
  .superRefine((value, context) => {
    for (const { message } of z.object(messageFields).safeParse(requestFor(value)).error?.issues ?? [])
      context.addIssue(message);
  });
const ofQueued = inChat.extend({ messageId: id });

export const draftRequests = {
  /** For a window that has just opened. Files that no draft names are deleted. */
  "drafts.restore": z.strictObject({}),
  "drafts.save": z.strictObject({
    drafts: z.array(z.strictObject({ chatId: id.nullable(), draft: draft.nullable() })),
  }),
  /** Keeps a copy of a local file. Rejects, with the reason, one that cannot be used. */
  "drafts.addFile": z.strictObject({ name: z.string().min(1).max(1_000), bytes: z.instanceof(Uint8Array) }),
  "drafts.previewFile": z.strictObject({ id }),
  /** Every chat's that is not empty. `queue` events follow. */
  "queue.list": z.strictObject({}),
  "queue.add": inChat.extend({ message: queued }),
  "queue.remove": ofQueued,
  /** Sends a held message now, and has the rest follow it. */
  "queue.send": ofQueued,
};

export interface DraftResponses {
  "drafts.restore": ChatDraft[];
  "drafts.addFile": DraftedFile;
  "drafts.previewFile": Preview;
  "queue.list": Numbered<{ queues: Queue[] }>;
}
