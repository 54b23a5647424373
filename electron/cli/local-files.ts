import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { checkFileSize, MAX_FILES } from "../../shared/drafts.ts";
import { messageOf } from "../../shared/errors.ts";
import { type LocalFile, refuseLocked } from "../core/api/api.ts";
import { UsageError } from "./output.ts";

async function readPiped(): Promise<LocalFile> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    checkFileSize("stdin", size);
    chunks.push(chunk);
  }
  return { name: "stdin", bytes: Buffer.concat(chunks) };
}

function readFile(path: string): LocalFile {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`Cannot attach ${path}: there is no such file.`);
  if (!stats.isFile()) throw new UsageError(`Cannot attach ${path}: it is a folder, a pipe or a device.`);
  checkFileSize(path, stats.size);
  try {
    refuseLocked(path);
  } catch (error) {
    throw new UsageError(`Cannot attach ${path}: ${messageOf(error)}.`);
  }
  return { name: basename(path), bytes: readFileSync(path) };
}

/** The path "-" is what is piped in. */
export async function readLocalFiles(paths: string[] = []): Promise<LocalFile[]> {
  if (paths.length > MAX_FILES) throw new UsageError(`A message takes at most ${MAX_FILES} files.`);
  const files: LocalFile[] = [];
  for (const path of paths) files.push(path === "-" ? await readPiped() : readFile(path));
  return files;
}
