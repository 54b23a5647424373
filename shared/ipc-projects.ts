import { z } from "zod";
import type { DraftedFile } from "./drafts.ts";
import { id } from "./ipc-fields.ts";
import { projectNameSchema, projectSchema } from "./project.ts";

const name = projectNameSchema;
const rightsKeys = { rules: true, flows: true, share: true, reads: true } as const;
const rights = projectSchema.pick(rightsKeys).partial();

export const projectRequests = {
  /** Makes a project, or replaces the settings of the one that was named `previousName`. Its chats follow a new name. */
  "projects.save": z.strictObject({
    settings: projectSchema.omit(rightsKeys).extend({ name }),
    previousName: name.optional(),
  }),
  /** Its chats stay, and can be read or moved. */
  "projects.remove": z.strictObject({ name }),
  /** Writes projects.json, and releases the waiting calls that are now allowed. */
  "projects.editRights": z.strictObject({ name, add: rights.optional(), remove: rights.optional() }),
  "projects.pickFolder": z.strictObject({}),
  "chat.carried": z.strictObject({ chatId: id }),
  /** A null `project` takes the chat out of any. */
  "chat.move": z.strictObject({ chatId: id, project: name.nullable() }),
  /** Searches the project's folder. The first search lists it, so an early empty one makes the next instant. */
  "projects.findFiles": z.strictObject({ project: name, query: z.string().max(1_000) }),
  /** Like `drafts.addFile`, for a `path` from the project's folder. */
  "projects.attachFile": z.strictObject({ project: name, path: z.string().min(1).max(4_096) }),
};

export interface FoundFiles {
  /** Paths from the folder, with forward slashes, the best match first. At most 50. */
  files: string[];
  /** How many match. */
  total: number;
  /** Why there are none, or why some may be missing. A project without a folder has no files and no problem. */
  problem: string | null;
}

/** What a chat takes along when it is moved. */
export interface Carried {
  /** Null is no limit. */
  providers: string[] | null;
  /** What it has read from. */
  sources: string[];
}

export interface ProjectResponses {
  /** Null when the person cancels. */
  "projects.pickFolder": string | null;
  "chat.carried": Carried;
  "projects.findFiles": FoundFiles;
  "projects.attachFile": DraftedFile;
}
