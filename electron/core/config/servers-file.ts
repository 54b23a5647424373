import type { Node } from "jsonc-parser";
import { isJsonObject, type Json, type JsonObject } from "../../../shared/json.ts";
import { toFoyerSpelling } from "./entry-formats.ts";
import { DocumentError, parseDocument, properties } from "./jsonc.ts";
import { misspellingsIn } from "./misspellings.ts";
import { isMarked, isMarkKey, markWarnings, withoutMark } from "./production-mark.ts";
import { type Entry, entrySchema, transportOf } from "./server-entry.ts";

/** Where Foyer and the other hosts keep their servers. */
const SECTIONS = ["mcpServers", "servers", "context_servers", "mcp"];
const MISSPELT_SECTION = /^(mcp[_ -]?s[a-z]{3,7}|m[cp]{1,2}[_ -]?servers?|servers?)$/i;
const TEXT_FIELDS = new Set(["args", "env", "environment", "headers", "command", "clientId"]);
const MAX_DEPTH = 16;

export type ParsedEntry = { entry: Entry; warnings?: string[] } | { problem: string; isHeld?: true; production?: true };

export interface ConfiguredServer {
  name: string;
  /** The keys that lead to it in the file. */
  path: string[];
  offset: number;
  /** As it was written, in whichever host's spelling. */
  raw: Json;
  parsed: ParsedEntry;
}

export interface ServersFile {
  /** The keys of the object that new entries go into. */
  section: string[];
  servers: ConfiguredServer[];
}

/** In text fields, numbers and booleans become text exactly as written: 1.10 is not 1.1. */
function toJson(node: Node, source: string, asText: boolean, depth = 0): Json {
  if (depth > MAX_DEPTH)
    throw new DocumentError(`It nests deeper than ${MAX_DEPTH} levels.`, { text: source, ...node });
  if (node.type === "array") return (node.children ?? []).map((child) => toJson(child, source, asText, depth + 1));
  if (node.type === "object") {
    const set = properties(node).filter(([key, child]) => child.type !== "null" || (depth === 0 && isMarkKey(key)));
    return Object.fromEntries(
      set.map(([key, it]) => [key, toJson(it, source, asText || TEXT_FIELDS.has(key), depth + 1)]),
    );
  }
  const isScalar = node.type === "number" || node.type === "boolean";
  return asText && isScalar ? source.slice(node.offset, node.offset + node.length) : node.value;
}

export function parseEntry(raw: Json): ParsedEntry {
  if (!isJsonObject(raw)) return { problem: 'An entry must be an object with a "command" or a "url".' };
  const spelled = { ...toFoyerSpelling(withoutMark(raw) as JsonObject), production: isMarked(raw) };
  const result = entrySchema.safeParse(spelled);
  if (!result.success) {
    return { problem: result.error.issues.map(({ path, message }) => `"${path.join(".")}": ${message}.`).join(" ") };
  }
  const { type, command, url } = result.data;
  if (!command && !url) return { problem: 'The entry needs a "command" (a local server) or a "url" (a remote one).' };
  if (!type && command && url)
    return { problem: 'The entry has both a "command" and a "url". Remove one, or set "type".' };
  const needed = type === "stdio" ? "command" : "url";
  if (type && !result.data[needed]) return { problem: `An entry of the type "${type}" needs a "${needed}".` };
  if (result.data.sandbox && transportOf(result.data) !== "stdio")
    return { problem: 'Only a local server can have a "sandbox". A remote one does not run on this machine.' };
  const warnings = [...markWarnings(raw), ...misspellingsIn(spelled)];
  return { entry: result.data, ...(warnings.length > 0 && { warnings }) };
}

function isEntry(node: Node): boolean {
  return properties(node).some(([key]) => key === "command" || key === "url");
}

function sectionsOf(root: Node | undefined, text: string): [string[], Node][] {
  return properties(root).flatMap(([key, node]): [string[], Node][] => {
    if (!SECTIONS.includes(key) && MISSPELT_SECTION.test(key) && properties(node).some(([, child]) => isEntry(child)))
      throw new DocumentError(`Servers under "${key}" are not read. Write "mcpServers".`, { text, ...node });
    if (!SECTIONS.includes(key) || node.type === "null") return [];
    if (node.type !== "object")
      throw new DocumentError(`"${key}" must be an object of named servers.`, { text, ...node });
    if (key !== "mcp") return [[[key], node]];
    // Under "mcp", VS Code's settings have one more level, Gemini CLI has options, and opencode has the servers.
    const nested = properties(node).find(([name]) => name === "servers");
    if (nested) return [[[key, "servers"], nested[1]]];
    return properties(node).every(([, child]) => child.type === "object") ? [[[key], node]] : [];
  });
}

/** One bad entry fails alone. Only a file that cannot be read as a whole throws. */
export function parseServers(text: string): ServersFile {
  const root = parseDocument(text);
  const sections = sectionsOf(root, text);
  // READMEs often show entries without the object around them.
  if (root && sections.length === 0 && properties(root).some(([, node]) => isEntry(node))) sections.push([[], root]);

  const servers = new Map<string, ConfiguredServer>();
  for (const [section, node] of sections) {
    for (const [name, value] of properties(node)) {
      if (section.length === 0 && !isEntry(value)) continue;
      const raw = toJson(value, text, false);
      const parsed = servers.has(name)
        ? { problem: `Two entries are named "${name}". Rename or remove one.` }
        : parseEntry(raw);
      servers.set(name, { name, path: [...section, name], offset: value.offset, raw, parsed });
    }
  }
  return { section: sections[0]?.[0] ?? ["mcpServers"], servers: [...servers.values()] };
}
