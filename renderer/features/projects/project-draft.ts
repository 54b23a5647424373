import { type ProjectSettings, projectNameSchema, projectSchema } from "../../../shared/project.ts";
import { providerOf } from "../../../shared/reach.ts";

/** A project's settings as its form holds them. */
export interface ProjectDraft {
  name: string;
  servers: string[];
  folder: string;
  instructions: string;
  model: string | null;
  /** Null admits any. */
  providers: string[] | null;
}

export function draftFrom(settings: Partial<ProjectSettings>): ProjectDraft {
  const { name = "", servers = [], folder = "", instructions = "", model = null, providers = null } = settings;
  return { name, servers, folder, instructions, model, providers };
}

/** File managers and terminals put quotes around a path that they copy. */
function unquoted(path: string): string {
  return path.trim().replace(/^(["'])(.*)\1$/, "$2");
}

/** Throws what is wrong with the draft, in the form's own words. */
export function settingsFrom(draft: ProjectDraft): ProjectSettings {
  const { servers, model, providers } = draft;
  const settings = {
    name: draft.name.trim(),
    servers,
    folder: unquoted(draft.folder) || undefined,
    instructions: draft.instructions.trim() ? draft.instructions : undefined,
    model: model ?? undefined,
    providers: providers ?? undefined,
  };
  const checks = {
    Name: projectNameSchema.safeParse(settings.name),
    Folder: projectSchema.shape.folder.safeParse(settings.folder),
    Instructions: projectSchema.shape.instructions.safeParse(settings.instructions),
  };
  for (const [label, { error }] of Object.entries(checks))
    if (error) throw new Error(`${label}: ${error.issues[0]?.message}.`);
  if (providers?.length === 0) throw new Error("Choose at least one provider, or admit any.");
  if (model && providers && !providers.includes(providerOf(model)))
    throw new Error(`The model is at ${providerOf(model)}, which may not see this project's chats.`);
  return settings;
}
