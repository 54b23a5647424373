import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { checkFileSize, MAX_FILES } from "../../shared/drafts.ts";
import type { LocalFile } from "../core/media/local-file.ts";
import { UsageError } from "./output.ts";

export function readLocalFiles(paths: string[] = []): LocalFile[] {
  if (paths.length > MAX_FILES) throw new UsageError(`A message takes at most ${MAX_FILES} files.`);
  return paths.map((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new UsageError(`Cannot attach ${path}: there is no such file.`);
    if (!stats.isFile()) throw new UsageError(`Cannot attach ${path}: it is a folder, a pipe or a device.`);
    checkFileSize(path, stats.size);
    return { name: basename(path), bytes: readFileSync(path) };
  });
}
