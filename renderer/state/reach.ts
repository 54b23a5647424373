import { type Chat, isSwitchedOff, type Switch } from "../../shared/chat.ts";
import type { Project } from "../../shared/project.ts";
import { bothAdmit, chatSwitches } from "../../shared/reach.ts";
import type { Server } from "../../shared/server.ts";
import { useConversation, useNewChatModel } from "./conversation.ts";
import { draftOf, useDrafts } from "./drafts.ts";
import { projectNamed, useChatProjectName, useProjects } from "./projects.ts";
import { useServers } from "./servers.ts";
import { useSettings } from "./settings.ts";

type Choices = Pick<Chat, "project" | "providers" | "model" | "switchedOff" | "knownServers">;

/** What the window offers in a chat. The core holds the chat to the same bounds by itself. */
export interface Reach {
  project: Project | undefined;
  /** The name of its project, when that is gone. */
  gone: string | null;
  /** Those of its project that are enabled, among which its switches choose. */
  servers: Server[];
  /** With the servers that were added after it was narrowed. */
  switchedOff: Switch[];
  /** The only providers that may see it. Null is no limit. */
  limit: string[] | null;
  /** Its own choice. */
  chosenModel: string | null;
  /** Its project's, or else that of the settings. */
  defaultModel: string | null;
}

function newChatChoices(): Choices {
  const { project = null, switchedOff } = draftOf(null);
  return { project, switchedOff, model: useNewChatModel.getState().model, providers: null, knownServers: null };
}

/** A null `chat` is the one that has not begun. */
export function reachOf(chat: Choices | null): Reach {
  const choices = chat ?? newChatChoices();
  const project = projectNamed(choices.project);
  const gone = project ? null : choices.project;
  const inside = useServers.getState().servers.filter(({ name }) => isInside({ project, gone }, name));
  const servers = inside.filter(({ state }) => state.status !== "disabled");
  const names = servers.map(({ name }) => name);
  return {
    project,
    gone,
    servers,
    switchedOff: chatSwitches(choices, names),
    limit: gone ? [] : bothAdmit(choices.providers, project?.providers),
    chosenModel: choices.model,
    defaultModel: project?.model ?? useSettings.getState().model,
  };
}

const LOADING: Choices = { project: null, providers: null, model: null, switchedOff: [], knownServers: null };

/** Of the open chat. */
export function useReach(): Reach {
  const chat = useConversation(({ chatId, transcript }) => (chatId ? (transcript?.chat ?? LOADING) : null));
  // What `reachOf` reads. The draft's text is left out, because it changes with every key.
  useProjects();
  useServers();
  useSettings();
  useNewChatModel();
  useDrafts((drafts) => drafts.get(null)?.project);
  useDrafts((drafts) => drafts.get(null)?.switchedOff);
  return reachOf(chat);
}

/** The open chat's project is gone, so it can only be read. */
export function useIsClosed(): boolean {
  const name = useChatProjectName();
  return useProjects(() => name !== null && !projectNamed(name));
}

export function isInside({ project, gone }: Pick<Reach, "project" | "gone">, server: string): boolean {
  return !gone && (project?.servers.includes(server) ?? true);
}

export function serversOn({ servers, switchedOff }: Reach): string[] {
  return servers.map(({ name }) => name).filter((name) => !isSwitchedOff(switchedOff, name, null));
}
