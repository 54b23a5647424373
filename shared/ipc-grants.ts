import { z } from "zod";
import type { ChatGrants, GroupOffer } from "./grants.ts";
import { id, inChat, name } from "./ipc-fields.ts";

const member = z.strictObject({ name, shown: id, reads: z.array(name).max(100_000) });

export const grantRequests = {
  /** One offer for each place where the group could be kept, the default first. */
  "group.offers": z.union([inChat, z.strictObject({ project: name })]),
  /** Releases the waiting calls that are now allowed. Rejects, allowing nothing, when a member is no longer as `shown`. */
  "group.confirm": z.strictObject({
    chatId: id.optional(),
    project: name.nullable(),
    members: z.array(member).max(1_000),
  }),
  "grants.list": inChat,
  "grants.revoke": z.strictObject({ chatId: id, ids: z.array(id).max(100_000) }),
};

export interface GrantResponses {
  "group.offers": GroupOffer[];
  "grants.list": ChatGrants;
}
