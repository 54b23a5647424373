import { stat } from "node:fs/promises";
import type { JsonObject } from "../../../../shared/json.ts";
import { isOwnState } from "../../base/own-files.ts";
import type { LocalFolders } from "../../mcp/connection/server-client.ts";
import { isWithinAny } from "../../mcp/sandbox/plan.ts";
import { withTargets } from "./file-state.ts";
import { namedPaths, placesOf } from "./named-paths.ts";

export const MAX_PATHS = 500;
const MAX_FOLDER_ARGUMENTS = 16;

/** These change by themselves, or lead to whatever Foyer has open. */
const SYSTEM_PATH = /^\/(proc|sys|dev(?!\/shm\/))\//;

/** Its roots, the folders on its command line, such as `--root=DIR`, and its working folder. */
async function foldersOf({ roots, args, cwd }: LocalFolders): Promise<string[]> {
  const named = args.flatMap((arg) => placesOf(arg.replace(/^-[\w-]+=/, ""), [cwd]));
  const isFolder = await Promise.all(named.map(async (path) => (await stat(path).catch(() => null))?.isDirectory()));
  return [...new Set([...roots, ...named.filter((_, index) => isFolder[index]).slice(0, MAX_FOLDER_ARGUMENTS), cwd])];
}

/** The real places that a call names and its server could change, and the first path beyond the limit. */
export async function placesToNote(
  values: JsonObject,
  server: LocalFolders,
): Promise<{ places: string[]; beyondLimit: string | undefined }> {
  const paths = namedPaths(values, await foldersOf(server), MAX_PATHS + 1);
  const named = paths.slice(0, MAX_PATHS).filter((path) => !SYSTEM_PATH.test(path));
  const found = await Promise.all(named.map((path) => withTargets(path)));
  const isNoted = (place: string): boolean =>
    !SYSTEM_PATH.test(place) && !isOwnState(place) && (!server.writable || isWithinAny(place, server.writable));
  return { places: [...new Set(found.flat())].filter(isNoted), beyondLimit: paths[MAX_PATHS] };
}
