import { z } from "zod";
import type { Call } from "./call.ts";
import { id, name, text } from "./ipc-fields.ts";
import { rulesSchema } from "./rule-schema.ts";

const allowanceSchema = z.strictObject({
  action: z.literal("allow"),
  scope: z.enum(["once", "chat"]),
  editedArguments: z.string().max(4_000_000, "They are longer than the limit of 4 million characters").optional(),
  always: rulesSchema.optional(),
  chatSources: z.array(z.string().max(1_000)).max(1_000).optional(),
  accepts: z.array(id).max(100).optional(),
});

export const callRequests = {
  /** Rejects, leaving the call waiting, when edited arguments are not valid. */
  "call.decide": z.strictObject({
    callId: id,
    decision: z.discriminatedUnion("action", [
      allowanceSchema,
      z.strictObject({ action: z.literal("deny"), note: text.optional() }),
    ]),
  }),
  /** Starts a call by hand; `call` and `progress` events follow. Rejects arguments that are not valid. */
  "call.start": z.strictObject({ server: name, tool: name, arguments: text }),
  "call.cancel": z.strictObject({ callId: id }),
};

export interface CallResponses {
  "call.start": Call;
}
