import type { Carried, FoundFiles } from "../../../shared/ipc-projects.ts";
import type { ProjectSettings, ProjectsOverview } from "../../../shared/project.ts";
import { carriedBy, moveChat } from "../chats/moves.ts";
import type { RightsChange } from "../config/projects-file.ts";
import { requireProject } from "../config/projects-file.ts";
import type { Host } from "../host.ts";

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

  carried(chatId: string): Carried {
    return carriedBy(this.#host.store, chatId);
  }

  moveChat(chatId: string, project: string | null): void {
    const { config, attachments } = this.#host;
    config.catchUp();
    if (project !== null) requireProject(config.files.projects.value, project);
    moveChat(this.#host, chatId, project);
    void attachments.watchPins(chatId);
  }
}
