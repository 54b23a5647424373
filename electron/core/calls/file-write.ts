import { isUtf8 } from "node:buffer";
import { closeSync, constants, openSync, readSync, statSync } from "node:fs";
import { type FileFinding, type FileWrite, type WritingCall, writeIntentOf } from "../../../shared/file-write.ts";
import { formatBytes } from "../../../shared/format.ts";
import { spacedName } from "../../../shared/languages.ts";
import { fingerprint } from "../base/fingerprint.ts";
import { isOwnState } from "../base/own-files.ts";
import { locate } from "../trust/locate.ts";

const LARGEST_FILE = 1_000_000;

function examine(path: string, appends: boolean): FileFinding {
  const unknown = (why: string): FileFinding => ({ kind: "unknown", why });
  // Servers resolve a relative path against their working folder, a root or a setting of their own.
  const [place, ...others] = locate(path);
  if (!place || others.length > 0) return unknown("Foyer cannot tell which file this path means to the server.");
  // Before it is opened, since merely opening a device or a pipe can act on it.
  const stats = statSync(place, { throwIfNoEntry: false });
  if (!stats) return { kind: "create" };
  if (!stats.isFile()) return unknown("What is at this path is not an ordinary file.");
  if (appends) return { kind: "append" };
  if (isOwnState(place)) return unknown("Replaces a part of Foyer's own database, locks, secrets or logs.");
  if (stats.size > LARGEST_FILE) return unknown(`Replaces a file of ${formatBytes(stats.size)}, too large to compare.`);
  const file = openSync(place, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
  try {
    const buffer = Buffer.alloc(stats.size);
    const bytes = buffer.subarray(0, readSync(file, buffer, { position: 0 }));
    if (!isUtf8(bytes) || bytes.includes(0)) return unknown("Replaces a file that is not UTF-8 text.");
    return { kind: "replace", current: bytes.toString() };
  } finally {
    closeSync(file);
  }
}

/** Read anew each time and never stored, so that it cannot reach a model, an export or the audit. */
export function fileWriteOf(call: WritingCall): FileWrite | null {
  const intent = writeIntentOf(call);
  if (!intent) return null;
  let finding: FileFinding;
  try {
    finding = examine(intent.path, intent.appends);
  } catch (error) {
    finding = { kind: "unknown", why: `Foyer cannot read this file (${(error as NodeJS.ErrnoException).code}).` };
  }
  // The `path` of a note or a wiki page need not be a file's, unless there is one.
  const isFound = finding.kind === "replace" || finding.kind === "append";
  if (!isFound && !/\bfile\b/.test(spacedName(call.tool))) return null;
  return { ...finding, argument: intent.argument, version: fingerprint(finding) };
}
