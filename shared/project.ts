import { z } from "zod";
import { flowSchema, folderSchema, ruleSchema } from "./rule-schema.ts";
import type { FileProblem } from "./server.ts";

const MAX_ITEMS = 5_000;

export const projectNameSchema = z
  .string()
  .min(1, "A project needs a name")
  .max(100)
  .refine((name) => name === name.trim(), "Remove the spaces around the name")
  .refine((name) => name !== "__proto__" && !/\p{Cc}/u.test(name), "Choose another name");

const names = z.array(z.string().min(1).max(1_000)).max(1_000);

export const confirmedReadSchema = z.strictObject({
  server: z.string().max(1_000),
  tool: z.string().max(1_000),
  definition: z.string().max(200).describe("The fingerprint of the tool as you saw it"),
});

// Strict, because a misspelt "providers" would otherwise let every provider in.
export const projectSchema = z.strictObject({
  servers: names.describe("The only servers that its chats can reach"),
  folder: folderSchema.optional().describe("Where its files are. Its AGENTS.md joins the instructions"),
  instructions: z.string().max(100_000).optional().describe("Added to the system prompt of its chats"),
  model: z.string().min(1).max(1_000).optional().describe("PROVIDER/MODEL, for its chats that choose none"),
  providers: names.optional().describe("When given, no other provider receives anything from its chats"),
  rules: z.array(ruleSchema).max(MAX_ITEMS).default([]),
  flows: z.array(flowSchema).max(MAX_ITEMS).default([]),
  share: names.default([]).describe("Servers, and @attachments, among which content flows in every direction"),
  reads: z
    .array(confirmedReadSchema)
    .max(MAX_ITEMS)
    .default([])
    .describe("Tools that you confirmed as only reading. Each runs unasked until its definition changes"),
});

export type ConfirmedRead = z.infer<typeof confirmedReadSchema>;
export type Project = z.infer<typeof projectSchema> & { name: string };

/** What a project lets run or pass unasked, and its deny and ask rules. */
export type ProjectRights = Pick<Project, "rules" | "flows" | "share" | "reads">;

/** The rest, which its form sets. */
export type ProjectSettings = Omit<Project, keyof ProjectRights>;

export interface ProjectsOverview {
  path: string;
  /** While there is one, the projects stay as last accepted, and no call of their chats runs unasked. */
  problem: FileProblem | null;
  /** As they apply, which is not what the file says while an edit of it is held. */
  projects: Project[];
}
