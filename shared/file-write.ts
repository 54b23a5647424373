import type { Call } from "./call.ts";
import { isJsonObject, type JsonObject } from "./json.ts";
import { spacedName } from "./languages.ts";

const PATH_NAME = /^((absolute |target )?(file ?)?path|file ?name|(target )?file)$/;
const TEXT_NAME = /^(file |new )?(content|contents|text|data)$/;
/** With one of these the text is not the whole file, or the file is somewhere else. */
const OTHER_MEANING = /\b(bucket|column|host|lines?|offset|owner|position|range|repo|section|start|url)\b/;

export type FileFinding =
  { kind: "replace"; current: string } | { kind: "create" | "append" } | { kind: "unknown"; why: string };

/** What a local server's write would do to the file that it names. `argument` holds the new text. */
export type FileWrite = FileFinding & { argument: string; version: string };

/** An allowance that names the `version` it was shown is refused once the file differs. */
export interface Compared {
  shownFile?: string;
}

export type WritingCall = Pick<Call, "tool" | "arguments" | "definition">;

function withDefaults({ arguments: values, definition }: WritingCall): JsonObject {
  const { properties } = definition?.inputSchema ?? {};
  const defaults = Object.entries(isJsonObject(properties) ? properties : {}).flatMap(([name, schema]) =>
    isJsonObject(schema) && schema.default ? [[name, schema.default]] : [],
  );
  return { ...Object.fromEntries(defaults), ...values };
}

/** Null unless the call plainly writes one text to one file: a wrong comparison is worse than none. */
export function writeIntentOf(call: WritingCall): { path: string; argument: string; appends: boolean } | null {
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
