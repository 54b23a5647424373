import { homedir } from "node:os";
import { isAbsolute, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { isJsonObject, type Json, type JsonObject } from "../../../../shared/json.ts";

const MAX_LENGTH = 4_096;
/** Folder arguments inside each other would otherwise multiply. */
const MAX_FOLDERS = 32;

// Each is matched against an argument's name, as lower-case words with spaces between.
const FOLDER_NAME =
  /(^| )(cwd|dir|directory|folder|root|repo|repository|workspace|workdir|project|base|vault)( ?(path|root))?$/;
const PATH_NAME = /(^| )((file)?paths?|files?|file ?names?|notebook|source|src|destination|dest|dst)( to \w+)?$/;
/** These may as well hold a branch, an address or a title, so the value must look like a file's name. */
const LOOSE_NAME = /(^| )(target|from|to|input|output|out|name|document|uri)s?$/;
const TEXT_NAME = /(^| )(body|cmd|code|command|contents?|message|pattern|query|replacement|str|string|text)$/;
const FILE_LIKE = /\.[a-z]\w{0,9}$|[\\/]/i;

function wordsOf(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[^a-z]+/gi, " ")
    .trim()
    .toLowerCase();
}

/** The path that a text spells, if it can be one. It may be relative. */
function pathIn(text: string): string | undefined {
  if (text === "" || text.length > MAX_LENGTH || /[\0\n]/.test(text)) return undefined;
  if (!/^[a-z][a-z\d+.-]+:\//i.test(text)) return text.replace(sep === "/" ? /^~(?=$|\/)/ : /^~(?=$|[\\/])/, homedir);
  try {
    return fileURLToPath(text);
  } catch {
    return undefined;
  }
}

/** Where a path may lead from any of `folders`. On Windows, merely looking at a network path signs in to its host. */
export function placesOf(text: string, folders: string[]): string[] {
  const path = pathIn(text);
  if (path === undefined) return [];
  const places = isAbsolute(path) ? [resolve(path)] : folders.map((folder) => resolve(folder, path));
  return places.filter((place) => !place.startsWith("\\\\"));
}

function isPath(name: string, text: string): boolean {
  if (PATH_NAME.test(name)) return true;
  if (TEXT_NAME.test(name)) return false;
  return /^(file:|~?[\\/]|\.\.?[\\/]|[a-z]:[\\/])/i.test(text) || (LOOSE_NAME.test(name) && FILE_LIKE.test(text));
}

function* pathsIn(value: Json, name: string, folders: string[]): Generator<string> {
  if (typeof value === "string") {
    if (value.length <= MAX_LENGTH && isPath(name, value)) yield* placesOf(value, folders);
  } else if (Array.isArray(value)) {
    for (const item of value) yield* pathsIn(item, name, folders);
  } else if (isJsonObject(value)) {
    const entries = Object.entries(value).map(([key, item]) => ({ key, name: wordsOf(key), item }));
    const siblings = entries.flatMap(({ name, item }) =>
      typeof item === "string" && FOLDER_NAME.test(name) ? placesOf(item, folders) : [],
    );
    const within = siblings.length > 0 ? [...new Set([...siblings, ...folders])].slice(0, MAX_FOLDERS) : folders;
    // Of a move's two ends, one may be a bare name.
    const isLoose = (name: string): boolean => LOOSE_NAME.test(name) && !name.endsWith("name");
    const hasEnd = entries.some(
      ({ name, item }) => typeof item === "string" && isLoose(name) && isPath(name, item) && pathIn(item),
    );
    for (const entry of entries) {
      // As in {"files": {"a.txt": "its text"}}.
      if (PATH_NAME.test(name) && FILE_LIKE.test(entry.key)) yield* placesOf(entry.key, within);
      else if (hasEnd && isLoose(entry.name)) yield* pathsIn(entry.item, "path", within);
      else yield* pathsIn(entry.item, entry.name, FOLDER_NAME.test(entry.name) ? folders : within);
    }
  }
}

/**
 * The absolute paths that a call's arguments may name, at any depth, up to `limit`. It looks at no disk. Servers differ
 * in where a relative path starts, so it is tried from a sibling such as `repo_path`, and then from each of `folders`.
 */
export function namedPaths(values: JsonObject, folders: string[], limit = Number.POSITIVE_INFINITY): string[] {
  const paths = new Set<string>();
  for (const path of pathsIn(values, "", folders)) if (paths.add(path).size >= limit) break;
  return [...paths];
}
