import { z } from "zod";
import { isExactNumber } from "./numbers.ts";
import type { Flow, Rule, Scalar } from "./trust.ts";

const pattern = z
  .string()
  .min(1, "Write a name, or * for any")
  .max(1_000)
  .refine((name) => name === name.trim(), "Remove the spaces around the name");
const plainScalar = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const scalar = z
  .custom<Scalar>((value) => isExactNumber(value) || plainScalar.safeParse(value).success)
  .meta({ type: ["string", "number", "boolean", "null"] });
export const folderSchema = z
  .string()
  .regex(/^(\/|(~|\$\{userHome\})($|[\\/])|[A-Za-z]:[\\/]|\\\\)/, "Write a full path, or start with ~");
const host = z
  .string()
  .regex(/^([^\s/\\:@?#[\]]+|\[[\da-fA-F:]+\])(:\d+)?$/, "Write a host alone, such as example.com or *.example.com");
const command = z.string().regex(/\S/, "Write the first words of a command, such as git status").max(1_000);

const condition = z.union(
  [
    z.strictObject({ equals: scalar }),
    z.strictObject({ oneOf: z.array(scalar).min(1) }),
    z.strictObject({ under: folderSchema.describe("A folder. Symbolic links and .. are resolved") }),
    z.strictObject({ host: host.describe("The host of a URL. It takes * and a port") }),
    z.strictObject({
      command: z.array(command).min(1).max(1_000).describe("Every command of the shell line begins with one of these"),
    }),
    z.strictObject({ typedByMe: z.literal(true).describe("It stands whole in a message that you typed in the chat") }),
    z.strictObject({ absent: z.literal(true).describe("The call leaves it out, or it is null or empty") }),
  ],
  'Write exactly one of "equals", "oneOf", "under", "host", "command" (a list), "typedByMe" or "absent" (both true)',
);

// Strict, because a misspelt "when" would otherwise allow everything.
export const ruleSchema = z.strictObject({
  action: z.enum(["allow", "ask", "deny"]).describe("Of the rules that match a call, the strictest wins"),
  server: pattern.describe("A server's name. It takes *"),
  tool: pattern.describe("A tool's name. It takes *"),
  when: z.record(z.string(), condition).optional().describe("Conditions by argument. Dots reach into objects"),
}) satisfies z.ZodType<Rule>;

export const flowSchema = z.strictObject({
  from: pattern.describe("The server that a chat has read from, or @attachments. It takes *"),
  to: pattern.describe("The server that may then be called unasked. It takes *"),
}) satisfies z.ZodType<Flow>;

export const rulesSchema = z.strictObject({
  rules: z.array(ruleSchema).max(10_000),
  flows: z.array(flowSchema).max(10_000),
});
