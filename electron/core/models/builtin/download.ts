import { createHash } from "node:crypto";
import { constants, createReadStream, statSync } from "node:fs";
import { mkdir, open, rename, rm, statfs } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf } from "../../../../shared/errors.ts";
import { type Fetch, networkFaultOf } from "../../base/network.ts";
import type { CatalogueEntry } from "./catalogue.ts";

/** A model must not take the last of the disk that the chats are saved on. */
const SPARE_BYTES = 500e6;
const STALL_MS = 120_000;

export type RemoteFile = Pick<CatalogueEntry, "name" | "repository" | "revision" | "file" | "bytes" | "sha256">;

interface DownloadOptions {
  fetch: Fetch;
  signal: AbortSignal;
  onProgress: (bytes: number) => void;
}

class DownloadError extends Error {}

export const partialPath = (path: string): string => `${path}.part`;
const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;

/** A file that cannot be read counts as absent. Downloading it then says what is wrong. */
export function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    return 0;
  }
}

function addressOf({ repository, revision, file }: RemoteFile): URL {
  const endpoint = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const url = URL.parse(`${endpoint}/${repository}/resolve/${revision}/${file}`);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new DownloadError("HF_ENDPOINT must be an address that starts with http:// or https://.");
  return url;
}

async function requireSpace(folder: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  const [needed, free] = [bytes + SPARE_BYTES, bavail * bsize];
  if (free >= needed) return;
  throw new DownloadError(`It needs ${gigabytes(needed)} of disk space, and ${folder} has ${gigabytes(free)} free.`);
}

/** Where in the file the response's body begins. A server may ignore the range and send everything. */
function startOf({ status, headers }: Response, url: URL, offset: number): number {
  if (status === 200 && headers.get("content-type")?.startsWith("text/html"))
    throw new DownloadError(`${url.host} sent a web page instead. This network may want you to sign in.`);
  if (status === 200) return 0;
  if (status === 206 && headers.get("content-range")?.startsWith(`bytes ${offset}-`)) return offset;
  if (status === 206)
    throw new DownloadError(`${url.host} sent the wrong part of the file. Remove it and start again.`);
  const advice =
    status === 429 || status >= 500 ? "Try again later." : "If this network blocks it, set HF_ENDPOINT to a mirror.";
  throw new DownloadError(`${url.host} answered with HTTP ${status}. ${advice}`);
}

async function receive(
  remote: RemoteFile,
  part: string,
  { fetch, signal, onProgress }: DownloadOptions,
): Promise<void> {
  const url = addressOf(remote);
  const offset = sizeOf(part);
  const request = new AbortController();
  const stalled = new DownloadError(`${url.host} stopped sending. Download again to resume.`);
  const stall = setTimeout(() => request.abort(stalled), STALL_MS);
  try {
    const response = await fetch(url, {
      headers: { "accept-encoding": "identity", ...(offset > 0 && { range: `bytes=${offset}-` }) },
      signal: AbortSignal.any([signal, request.signal]),
    });
    let position = startOf(response, url, offset);
    // Written by position, so that two processes with the same download write the same bytes in the same places.
    const file = await open(part, constants.O_WRONLY | constants.O_CREAT);
    try {
      for await (const chunk of response.body ?? []) {
        stall.refresh();
        for (let rest: Uint8Array = chunk; rest.length > 0; ) {
          const { bytesWritten } = await file.write(rest, 0, rest.length, position);
          position += bytesWritten;
          rest = rest.subarray(bytesWritten);
        }
        // Too long to be the right file, as its checksum will show.
        if (position > remote.bytes) return;
        onProgress(position);
      }
      await file.sync();
    } finally {
      await file.close();
    }
    if (position < remote.bytes) throw new DownloadError("The connection ended early. Download again to resume.");
  } finally {
    clearTimeout(stall);
    request.abort();
  }
}

async function checksumOf(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path, { signal, highWaterMark: 1 << 20 })) hash.update(chunk);
  return hash.digest("hex");
}

function explain(error: unknown): string {
  if (error instanceof DownloadError) return error.message;
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (code === "ENOSPC" || code === "EDQUOT")
    return "The disk is full. Free some space, then download again to resume.";
  // The network's own errors come wrapped, so a bare one is the disk's.
  const fault = syscall ? null : networkFaultOf(error);
  if (!fault) return `${messageOf(error)}.`;
  return fault.isBeforeSending
    ? `The server cannot be reached: ${fault.reason}. Check the connection and try again.`
    : `The connection was lost: ${fault.reason}. Download again to resume.`;
}

/** Fetches what is still missing. The file gets its name only once its checksum is right. */
export async function downloadFile(remote: RemoteFile, path: string, options: DownloadOptions): Promise<void> {
  const part = partialPath(path);
  try {
    await mkdir(dirname(path), { recursive: true });
    const missing = remote.bytes - sizeOf(part);
    if (missing > 0) {
      await requireSpace(dirname(path), missing);
      await receive(remote, part, options);
    }
    if ((await checksumOf(part, options.signal)) !== remote.sha256) {
      await rm(part);
      throw new DownloadError("What arrived does not match its checksum, and was deleted. Try again.");
    }
    await rename(part, path);
  } catch (cause) {
    options.signal.throwIfAborted();
    throw new Error(`Cannot download ${remote.name}. ${explain(cause)}`, { cause });
  }
}
