import { isUtf8 } from "node:buffer";
import { closeSync, constants, openSync, readSync, statSync } from "node:fs";
import type { Call } from "../../../shared/call.ts";
import type { FileFinding, FileWrite } from "../../../shared/file-write.ts";
import { formatBytes } from "../../../shared/format.ts";
import { isJsonObject, type JsonObject } from "../../../shared/json.ts";
import { spacedName } from "../../../shared/languages.ts";
import type { Server } from "../../../shared/server.ts";
import { fingerprint } from "../base/fingerprint.ts";
import { locate } from "../trust/locate.ts";

const LARGEST_FILE = 1_000_000;
const PATH_NAME = /^((absolute |target )?(file ?)?path|file ?name|(target )?file)$/;
const TEXT_NAME = /^(file |new )?(content|contents|text|data)$/;
/** With one of these the text is not the whole file, or the file is somewhere else. */
const OTHER_MEANING = /\b(bucket|column|host|lines?|offset|owner|position|range|repo|section|start|url)\b/;
const ELSEWHERE = /(^|[\s/\\])(docker|kubectl|mcp-proxy|mcp-remote|podman|ssh|supergateway|wsl)(\.exe|@\S*)?(\s|$)/;

/** Whether a path means to the server what it means to Foyer. It does not in a container, or behind a bridge. */
export function sharesFiles({ transport, target }: Pick<Server, "transport" | "target">): boolean {
  return transport === "stdio" && !ELSEWHERE.test(target);
}

type WritingCall = Pick<Call, "tool" | "arguments" | "definition">;

function withDefaults({ arguments: values, definition }: WritingCall): JsonObject {
  const { properties } = definition?.inputSchema ?? {};
  const defaults = Object.entries(isJsonObject(properties) ? properties : {}).flatMap(([name, schema]) =>
    isJsonObject(schema) && schema.default ? [[name, schema.default]] : [],
  );
  return { ...Object.fromEntries(defaults), ...values };
}

/** Null unless the call plainly writes one text to one file: a wrong comparison is worse than none. */
function intentOf(call: WritingCall): { path: string; argument: string; appends: boolean } | null {
  const [values, tool] = [withDefaults(call), spacedName(call.tool)];
  const only = (pattern: RegExp): string | undefined => {
    const names = Object.keys(call.arguments).filter((name) => pattern.test(spacedName(name)));
    return names.length === 1 ? names.find((name) => typeof values[name] === "string") : undefined;
  };
  const [pathName, argument] = [only(PATH_NAME), only(TEXT_NAME)];
  if (!pathName || !argument || Object.keys(values).some((name) => OTHER_MEANING.test(spacedName(name)))) return null;
  if (!/\b(append|create|overwrite|put|save|write)\b/.test(tool) && values.command !== "create") return null;
  const [mode, encoding] = [values.mode ?? "write", values.encoding ?? "utf8"].map((it) => JSON.stringify(it));
  const appends = /\bappend\b/.test(tool) || values.append === true || /^"(a|append)"$/i.test(mode ?? "");
  const isKnown = (appends || /^"(w|(re|over)?write)"$/i.test(mode ?? "")) && /^"utf-?8"$/i.test(encoding ?? "");
  return isKnown ? { path: String(values[pathName]), argument, appends } : null;
}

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
  const intent = intentOf(call);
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
