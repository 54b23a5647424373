import type { Carried, FoundFiles } from "../../../shared/ipc-projects.ts";
import type { ProjectSettings, ProjectsOverview } from "../../../shared/project.ts";
import { bothAdmit } from "../../../shared/reach.ts";
import type { RightsChange } from "../config/projects-file.ts";
import { findProject, requireProject } from "../config/projects-file.ts";
import type { Host } from "../host.ts";
import { ONLY } from "../store/tables.ts";

/** Making and changing projects, and moving chats among them. */
export class ProjectsApi {
  readonly #host: Host;

  constructor(host: Host) {
    this.#host = host;
  }

  overview(): ProjectsOverview {
    return this.#host.config.projectsOverview();
  }

  /** Without `previousName` the project is new. */
  save(settings: ProjectSettings, previousName?: string): void {
    this.#host.config.saveProject(settings, previousName);
  }

  remove(name: string): void {
    this.#host.config.removeProject(name);
  }

  /** Returns the chats whose turns go on. */
  editRights(name: string, change: RightsChange): string[] {
    this.#host.config.editProjectRights(name, change);
    return this.#host.decisions.releaseWaiting();
  }

  async findFiles(name: string, query: string): Promise<FoundFiles> {
    const { folder } = this.#host.scopes.ofNewChat({ project: name }).project ?? {};
    if (!folder) return { files: [], total: 0, problem: null };
    return (await import("../scope/folder/find-files.ts")).findFiles(folder, query);
  }

  /** The limit of a project that is gone still counts. */
  carried(chatId: string): Carried {
    const { chats, sources, acceptedProjects } = this.#host.store;
    const { project, providers } = chats.get(chatId);
    const left = findProject(acceptedProjects.get(ONLY)?.projects ?? [], project);
    return { providers: bothAdmit(providers, left?.providers), sources: sources.of(chatId) };
  }

  /** What the chat has read keeps the limit on providers that it was read under, and gains no flow by the move. */
  moveChat(chatId: string, project: string | null): void {
    const { store, config, runner } = this.#host;
    config.catchUp();
    if (project !== null) requireProject(config.files.projects.value, project);
    store.transaction(() => {
      const chat = store.chats.get(chatId);
      if (chat.project === project) return;
      runner.refuseWhileRunning(chatId);
      store.sources.carryOver(chatId, chat.project === null ? "outside" : "project");
      store.chats.setProject(chatId, project, this.carried(chatId).providers);
    });
  }
}
