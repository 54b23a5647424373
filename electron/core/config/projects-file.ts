import { z } from "zod";
import type { Project, ProjectRights, ProjectSettings } from "../../../shared/project.ts";
import { projectNameSchema, projectSchema } from "../../../shared/project.ts";
import type { Edit } from "./edits.ts";
import type { ListsChange } from "./rules-file.ts";
import { changedLists, listEdits, parseExactly } from "./rules-file.ts";

const MAX_PROJECTS = 500;
const RIGHTS = ["rules", "flows", "share", "reads"] as const;
const SETTINGS = ["servers", "folder", "instructions", "model", "providers"] as const;

export const NO_RIGHTS: ProjectRights = { rules: [], flows: [], share: [], reads: [] };

export type RightsChange = ListsChange<ProjectRights>;

export const projectsSchema = z.strictObject({
  $schema: z.string().optional(),
  projects: z
    .record(projectNameSchema, projectSchema)
    .refine((all) => Object.keys(all).length <= MAX_PROJECTS, `There can be at most ${MAX_PROJECTS} projects`)
    .default({})
    .describe("The projects, by name"),
});

export function parseProjects(text: string): Project[] {
  return Object.entries(parseExactly(text, projectsSchema).projects).map(([name, project]) => ({ name, ...project }));
}

export function findProject<T extends Project>(projects: T[], name: string | null): T | undefined {
  return projects.find((project) => project.name === name);
}

export function requireProject<T extends Project>(projects: T[], name: string): T {
  const project = findProject(projects, name);
  if (!project) throw new Error(`There is no project named "${name}". \`foyer projects\` lists them.`);
  return project;
}

export function withRights(project: Project, change: RightsChange): Project {
  return changedLists(project, RIGHTS, change);
}

function within({ name }: Project, edits: Edit[]): Edit[] {
  return edits.map(([path, value]) => [["projects", name, ...path], value]);
}

export function rightsEdits(project: Project, change: RightsChange): Edit[] {
  return within(project, listEdits(project, RIGHTS, change));
}

/** Takes a server out of every project. Rules and flows stay, as they do in rules.json. */
export function leavingEdits(projects: Project[], server: string): Edit[] {
  return projects.flatMap((project) => {
    const reads = project.reads.filter((read) => read.server === server);
    const remove = { servers: [server], share: [server], reads };
    return within(project, listEdits(project, ["servers", "share", "reads"], { remove }));
  });
}

export function withSettings({ rules, flows, share, reads }: ProjectRights, settings: ProjectSettings): Project {
  return { ...settings, rules, flows, share, reads };
}

/** Touches only what differs, which keeps the comments around the rest. */
export function settingsEdits(written: Project | undefined, settings: ProjectSettings): Edit[] {
  return SETTINGS.filter((key) => JSON.stringify(written?.[key]) !== JSON.stringify(settings[key])).map((key) => [
    ["projects", settings.name, key],
    settings[key],
  ]);
}
