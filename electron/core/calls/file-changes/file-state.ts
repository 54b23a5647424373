import { subtle } from "node:crypto";
import { type BigIntStats, constants } from "node:fs";
import { lstat, open, readlink, realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf } from "../../../../shared/errors.ts";
import { formatBytes } from "../../../../shared/format.ts";
import type { FileState } from "../../store/file-changes.ts";

const MAX_FILE_BYTES = 10 * 1024 * 1024;
const MAX_LINKS = 8;

export interface Seen {
  state: FileState;
  bytes?: Buffer;
}

function isMissing(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR", "ENAMETOOLONG"].includes((error as NodeJS.ErrnoException).code ?? "");
}

/** The path with the links in its folders resolved. The folders need not exist yet. */
export async function inRealFolder(path: string): Promise<string> {
  const folder = dirname(path);
  if (folder === path) return path;
  const real = await realpath(folder).catch((error) => (isMissing(error) ? inRealFolder(folder) : folder));
  return join(real, basename(path));
}

/** A path and where its links lead. A server may replace a link, or write through it. */
export async function withTargets(path: string, links = 0): Promise<string[]> {
  const place = await inRealFolder(path);
  const target = links < MAX_LINKS && (await readlink(place).catch(() => null));
  return target ? [place, ...(await withTargets(resolve(dirname(place), target), links + 1))] : [place];
}

export function stampOf(stats: BigIntStats): string {
  const { ino, birthtimeNs, size, mtimeNs, mode } = stats;
  return (stats.isFile() ? [ino, size, mtimeNs, mode] : [ino, birthtimeNs]).join(":");
}

export async function hashOf(bytes: Buffer): Promise<string> {
  return Buffer.from(await subtle.digest("SHA-256", bytes as Buffer<ArrayBuffer>)).toString("hex");
}

async function readRegularFile(path: string, stats: BigIntStats): Promise<Buffer> {
  // Something else may have taken its place since, and opening a pipe would wait for ever.
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const opened = await file.stat({ bigint: true });
    if (!opened.isFile() || opened.ino !== stats.ino || opened.size > MAX_FILE_BYTES)
      throw new Error("it changed while it was being read");
    return await file.readFile();
  } finally {
    await file.close();
  }
}

/** What is at a path that `inRealFolder` gave. It never rejects, follows no link, and opens only regular files. */
export async function look(path: string): Promise<Seen> {
  let stamp: string | null = null;
  const unkept = (problem: string): Seen => ({ state: { kind: "unkept", stamp, problem } });
  try {
    // Otherwise a server could have Foyer write where it cannot itself.
    if ((await inRealFolder(path)) !== path) return unkept("One of its folders has been replaced by a link.");
    const stats = await lstat(path, { bigint: true });
    stamp = stampOf(stats);
    if (stats.isDirectory()) return { state: { kind: "folder", stamp } };
    const kind = stats.isSymbolicLink() ? "link" : "file";
    if (kind === "file" && !stats.isFile())
      return unkept("It is a pipe, a socket or a device, which Foyer never opens.");
    if (stats.size > MAX_FILE_BYTES)
      return unkept(`At ${formatBytes(Number(stats.size))} it is too large to keep. The limit is 10 MB.`);
    const bytes = kind === "link" ? await readlink(path, "buffer") : await readRegularFile(path, stats);
    return { state: { kind, stamp, hash: await hashOf(bytes), mode: Number(stats.mode) & 0o777 }, bytes };
  } catch (error) {
    return isMissing(error) ? { state: { kind: "absent" } } : unkept(`Foyer could not read it: ${messageOf(error)}.`);
  }
}

export function isSame(one: FileState, other: FileState): boolean {
  if (one.kind === "absent" || other.kind === "absent") return one.kind === other.kind;
  if (one.kind === "folder" && other.kind === "folder") return true;
  if ("hash" in one && "hash" in other)
    return one.kind === other.kind && one.hash === other.hash && one.mode === other.mode;
  return one.stamp !== null && one.stamp === other.stamp;
}

type Change = Record<"before" | "after", FileState>;

/** What has left one place and appeared at another has the same stamp in both. */
export function departureOf({ before, after }: Change): string | null {
  return after.kind === "absent" && before.kind !== "absent" ? before.stamp : null;
}

export function arrivalOf({ before, after }: Change): string | null {
  return departureOf({ before: after, after: before });
}
