import { AppView } from "../apps/app-view.ts";
import type { Events } from "../base/events.ts";
import type { Host, Ports } from "../host.ts";
import { createHost } from "../host.ts";
import { CallsApi } from "./calls.ts";
import { ChatsApi } from "./chats.ts";
import { DraftsApi } from "./drafts.ts";
import { FilesApi } from "./files.ts";
import { GrantsApi } from "./grants.ts";
import { HomeApi } from "./home.ts";
import { InstallsApi } from "./installs.ts";
import { JobsApi } from "./jobs.ts";
import { ProjectsApi } from "./projects.ts";
import { ResourcesApi } from "./resources.ts";
import { SecretsApi } from "./secrets.ts";
import { ServersApi } from "./servers.ts";
import { SettingsApi } from "./settings.ts";
import { SkillsApi } from "./skills.ts";
import { SqlApi } from "./sql.ts";
import { TrustApi } from "./trust.ts";

export { shareFetchClasses } from "../base/network.ts";
export { refuseLocked } from "../base/own-files.ts";
export { MalformedArguments } from "../calls/arguments.ts";
export { inChunks, jsonList, type Pieces, savePieces } from "../chats/export/pieces.ts";
export { ConfigError } from "../config/config-file.ts";
export { contentText } from "../context/content-text.ts";
export { LogFile } from "../diagnostics/log-file.ts";
export { recordUncaught } from "../diagnostics/record.ts";
export { describeBuild, describeUncaught } from "../diagnostics/wording.ts";
export { InstallInputError } from "../installs/offer.ts";
export type { LocalFile } from "../media/local-file.ts";
export type { ConfigName } from "./home.ts";
export type { AppView };

/** Everything that a person can do, once, for the window and the command line alike. */
export interface Api extends Pick<Host, "goLive" | "close"> {
  home: HomeApi;
  chats: ChatsApi;
  drafts: DraftsApi;
  calls: CallsApi;
  files: FilesApi;
  sql: SqlApi;
  trust: TrustApi;
  grants: GrantsApi;
  projects: ProjectsApi;
  jobs: JobsApi;
  servers: ServersApi;
  installs: InstallsApi;
  resources: ResourcesApi;
  skills: SkillsApi;
  settings: SettingsApi;
  secrets: SecretsApi;
  /** Shows a call's App. */
  openApp(callId: string): Promise<AppView>;
  /** The shell adds its own events, so that the window hears all in one order. */
  events: Pick<Events, "subscribe" | "emit">;
}

export function apiOf(host: Host): Api {
  return {
    home: new HomeApi(host),
    chats: new ChatsApi(host),
    drafts: new DraftsApi(host),
    calls: new CallsApi(host),
    files: new FilesApi(host),
    sql: new SqlApi(host.sql),
    trust: new TrustApi(host),
    grants: new GrantsApi(host),
    projects: new ProjectsApi(host),
    jobs: new JobsApi(host),
    servers: new ServersApi(host),
    installs: new InstallsApi(host),
    resources: new ResourcesApi(host),
    skills: new SkillsApi(host),
    settings: new SettingsApi(host),
    secrets: new SecretsApi(host),
    openApp: (callId) => AppView.open(host, callId),
    events: host.events,
    goLive: host.goLive,
    close: host.close,
  };
}

export function openHome(ports: Ports): Api {
  return apiOf(createHost(ports));
}
