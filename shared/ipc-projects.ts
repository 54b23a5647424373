import { z } from "zod";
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
  /** A null `project` takes the chat out of any. */
  "chat.move": z.strictObject({ chatId: id, project: name.nullable() }),
};
