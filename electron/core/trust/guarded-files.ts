import { join } from "node:path";
import type { Project, ProjectSettings, ProjectsOverview } from "../../../shared/project.ts";
import type { Change, Rules } from "../../../shared/trust.ts";
import { ConfigFile } from "../config/config-file.ts";
import { type Edit, NewKey } from "../config/edits.ts";
import {
  findProject,
  leavingEdits,
  NO_RIGHTS,
  parseProjects,
  type RightsChange,
  requireProject,
  rightsEdits,
  settingsEdits,
  withRights,
  withSettings,
} from "../config/projects-file.ts";
import { changedRules, parseRules, type RulesChange, rulesEdits } from "../config/rules-file.ts";
import { parseServers, type ServersFile } from "../config/servers-file.ts";
import { parseSettings, type Settings } from "../config/settings.ts";
import { prepare } from "../policy/conditions.ts";
import type { Store } from "../store/store.ts";
import { acceptedProjects } from "./accepted-projects.ts";
import { acceptedRules } from "./accepted-rules.ts";
import { providerEntries, serverEntries } from "./entry-files.ts";
import { EntryGuard } from "./entry-guard.ts";
import { RightsGuard } from "./rights-guard.ts";

export interface Files {
  servers: ConfigFile<ServersFile>;
  settings: ConfigFile<Settings>;
  rules: ConfigFile<Rules>;
  projects: ConfigFile<Project[]>;
}

/** The home's files, each behind the guard that keeps a model from granting itself rights through it. */
export class GuardedFiles {
  readonly files: Files;
  readonly #guards: {
    server: EntryGuard<ServersFile>;
    provider: EntryGuard<Settings>;
    rules: RightsGuard<Rules>;
    projects: RightsGuard<Project[]>;
  };
  readonly #store: Store;

  constructor(home: string, store: Store) {
    this.#store = store;
    const [rulesPath, projectsPath] = [join(home, "rules.json"), join(home, "projects.json")];
    const guards = {
      server: new EntryGuard(store, serverEntries),
      provider: new EntryGuard(store, providerEntries),
      rules: new RightsGuard(store, rulesPath, acceptedRules(store)),
      projects: new RightsGuard(store, projectsPath, acceptedProjects(store)),
    };
    this.#guards = guards;
    this.files = store.transaction(() => ({
      servers: new ConfigFile(join(home, "servers.json"), parseServers, guards.server),
      settings: new ConfigFile(join(home, "settings.json"), parseSettings, guards.provider),
      rules: new ConfigFile(rulesPath, parseRules, guards.rules),
      projects: new ConfigFile(projectsPath, parseProjects, guards.projects),
    }));
    this.files.rules.onChange(() => prepare(this.files.rules.value.rules));
    prepare(this.files.rules.value.rules);
  }

  /** Done before a call is ruled on, before it is sent and before it ends, so that each edit falls on the right side. */
  catchUp(): void {
    // Servers must not stop for a half-saved file, whereas emptied rules must allow nothing from the first moment.
    for (const file of Object.values(this.files))
      if (file.hasChanged({ waitsForSaving: file !== this.files.rules })) file.reload();
  }

  /** For when what is accepted may have changed, though the files have not. */
  reconsider(): void {
    for (const file of Object.values(this.files)) if (!file.problem) file.reload();
  }

  changes(): Change[] {
    return Object.values(this.#guards).flatMap((guard) => guard.changes());
  }

  accept(change: Change): void {
    if (change.kind !== "tool" && change.kind !== "instructions") this.#guards[change.kind].accept(change);
  }

  editRules(change: RulesChange): void {
    this.files.rules.edit(
      (written) => rulesEdits(written, change),
      () => this.#guards.rules.amend((accepted) => changedRules(accepted, change)),
    );
  }

  projectsOverview(): ProjectsOverview {
    const { path, problem, value } = this.files.projects;
    return { path, problem, projects: value };
  }

  editProjectRights(name: string, change: RightsChange): void {
    this.files.projects.edit(
      (written) => rightsEdits(requireProject(written, name), change),
      () => this.#guards.projects.amend((all) => all.map((it) => (it.name === name ? withRights(it, change) : it))),
    );
  }

  /** Without `previousName` the project is new. */
  saveProject(settings: ProjectSettings, previousName?: string): void {
    const { name } = settings;
    const plan = (written: Project[]): Edit[] => {
      if (name !== previousName && findProject(written, name))
        throw new Error(`There is already a project named "${name}".`);
      if (previousName === undefined) return settingsEdits(undefined, settings);
      const edits = settingsEdits(requireProject(written, previousName), settings);
      return name === previousName ? edits : [[["projects", previousName], new NewKey(name)], ...edits];
    };
    this.files.projects.edit(plan, () => {
      const { chats, sources } = this.#store;
      this.#guards.projects.amend((all) => {
        if (name !== previousName) {
          // Chats of an earlier project with this name come into another one, as if they were moved.
          for (const chatId of chats.idsIn(name)) sources.carryOver(chatId, "project");
          chats.limitProvidersIn(name, findProject(all, name)?.providers);
        }
        return [
          ...all.filter((it) => it.name !== name && it.name !== previousName),
          withSettings(findProject(all, previousName ?? null) ?? NO_RIGHTS, settings),
        ];
      });
      if (previousName !== undefined && name !== previousName) chats.renameProject(previousName, name);
    });
  }

  /** Its limits are remembered only for the chats that it leaves behind. */
  removeProject(name: string): void {
    const isKept = (it: Project): boolean => it.name !== name || this.#store.chats.idsIn(name).length > 0;
    this.files.projects.edit(
      () => [[["projects", name], undefined]],
      () => this.#guards.projects.amend((all) => all.filter(isKept)),
    );
  }

  /** So that another server, which takes the name later, joins no project unasked. */
  removeFromProjects(server: string): void {
    const { projects } = this.files;
    projects.reload();
    if (!projects.problem && leavingEdits(projects.require(), server).length > 0)
      projects.edit((written) => leavingEdits(written, server));
  }
}
