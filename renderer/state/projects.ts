import { create } from "zustand";
import type { Project, ProjectsOverview } from "../../shared/project.ts";
import { useConversation } from "./conversation.ts";
import { useDrafts } from "./drafts.ts";

export const useProjects = create<ProjectsOverview>(() => ({ path: "", problem: null, projects: [] }));

/** Undefined for no name, and for a project that is gone. */
export function useProject(name: string | null | undefined): Project | undefined {
  return useProjects(({ projects }) => projects.find((project) => project.name === name));
}

/** Of the open chat, or of the one that has not begun. That project may be gone. */
export function useChatProjectName(): string | null {
  const drafted = useDrafts((drafts) => drafts.get(null)?.project);
  return useConversation(({ chatId, transcript }) => (chatId ? transcript?.chat.project : drafted) ?? null);
}
