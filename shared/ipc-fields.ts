import { z } from "zod";
import { MAX_FILES } from "./drafts.ts";

export const id = z.string().min(1).max(200);
export const name = z.string().min(1).max(1_000);
export const text = z.string().max(4_000_000, "The text is longer than the limit of 4 million characters");
export const none = z.strictObject({});
export const inChat = z.strictObject({ chatId: id });
export const resource = z.strictObject({ server: name, uri: z.string().min(1).max(8_000) });

/** What a person's message holds. */
export const messageFields = {
  text,
  /** What views put into `text`. No `typedByMe` rule counts it. */
  inserted: text.optional(),
  attachments: z.array(resource.extend({ isPinned: z.boolean().optional() })).max(100),
  /** From `drafts.addFile`. */
  fileIds: z.array(id).max(MAX_FILES, `A message takes at most ${MAX_FILES} files`).optional(),
  /** From `prompts.get`. Exactly the previewed messages are sent, before `text`. */
  promptId: id.optional(),
  /** What the views of these calls have added. */
  fromViews: z
    .array(z.strictObject({ callId: id, text }))
    .max(100)
    .optional(),
};
