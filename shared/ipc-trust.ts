import { z } from "zod";
import type { AuditEntry, RulePreview } from "./call.ts";
import { id } from "./ipc-fields.ts";
import { rulesSchema } from "./rule-schema.ts";
import type { Change, Rejection, Rule } from "./trust.ts";

const search = z.string().max(1_000);

export const trustRequests = {
  "trust.changes": z.strictObject({}),
  /** Rejects, accepting none, when one of them has changed again since it was shown. */
  "trust.accept": z.strictObject({ ids: z.array(id).max(100_000) }),
  /** Undoes held edits in their files. It refuses one that has changed again since it was shown. */
  "trust.reject": z.strictObject({ ids: z.array(id).max(100_000) }),
  /** Tries rules on recent calls. Nothing is saved. */
  "trust.preview": rulesSchema.pick({ rules: true }),
  /** Writes rules.json, and releases the waiting calls that are now allowed. To edit a rule, remove it and add another. */
  "trust.editRules": z.strictObject({ add: rulesSchema.optional(), remove: rulesSchema.optional() }),
  /** Rules for the tools that a server claims only read, leaving out those that have changed. Nothing is saved. */
  "trust.readOnlyRules": z.strictObject({ server: z.string().max(1_000) }),
  /** The latest first, or those before the call `before`. */
  "audit.list": z.strictObject({ search, before: id.optional(), limit: z.int().positive().max(1_000) }),
  /** Asks where to save every matching call as JSON. */
  "audit.export": z.strictObject({ search }),
};

export interface TrustResponses {
  "trust.changes": Change[];
  "trust.reject": Rejection[];
  "trust.preview": RulePreview;
  "trust.readOnlyRules": Rule[];
  "audit.list": AuditEntry[];
  /** The file's path, or null when the person cancelled. */
  "audit.export": string | null;
}
