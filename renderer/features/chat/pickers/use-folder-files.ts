import { useCallback, useMemo } from "react";
import type { Project } from "../../../../shared/project.ts";
import { request } from "../../../bridge/request.ts";
import { useLoaded } from "../../../bridge/use-loaded.ts";
import type { Choice } from "../resources/describe.ts";
import type { FileMatches } from "./use-picker.ts";

/** The files of the project's folder that match. The core searches them, since there may be 100,000. */
export function useFolderFiles(project: Project | undefined, query: string | null): FileMatches<Choice> | undefined {
  const name = project?.folder && project.name;
  const load = useCallback(async () => {
    const [found, { withFiles }] = await Promise.all([
      request("projects.findFiles", { project: name ?? "", query: query ?? "" }),
      import("./searches.ts"),
    ]);
    const files = found.files.map((path) => ({ project: name ?? "", path }));
    return { ...found, query, join: (matches: Choice[]) => withFiles(matches, files, query ?? "") };
  }, [name, query]);
  const loaded = useLoaded(name && query !== null ? load : null);

  return useMemo(() => {
    if (!name) return undefined;
    if (loaded.status === "ready") return { ...loaded.value, isPending: loaded.value.query !== query };
    const problem = loaded.status === "failed" ? loaded.error : null;
    return { total: 0, problem, isPending: loaded.status === "loading", join: (matches) => matches };
  }, [name, loaded, query]);
}
