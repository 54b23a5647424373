import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { findNodeAtLocation, parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { isJsonObject, type Json, type JsonObject } from "../../../../shared/json.ts";
import { refuseLocked } from "../../base/own-files.ts";
import { readText } from "../../base/text.ts";
import { ConfigError, problemIn } from "../config-file.ts";
import { parseDocument, properties, sourceOf } from "../jsonc.ts";
import { type ConfiguredServer, type ParsedEntry, parseEntry, parseServers } from "../servers-file.ts";
import { deniedByClaudeCode, deniedByOpencode, field, strings } from "./denials.ts";
import { type DeclaredInput, declaredInputs } from "./inputs.ts";

export interface FoundServer {
  name: string;
  parsed: ParsedEntry;
  inputs?: DeclaredInput[];
}

export function mapText(value: Json, change: (text: string) => string): Json {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapText(item, change));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapText(item, change)]));
}

export function serversInToml(text: string): ConfiguredServer[] {
  return parseServers(JSON.stringify({ mcpServers: parseToml(text).mcp_servers })).servers;
}

/** Rewrites another host's variables as Foyer's. */
function respell(text: string, path: string): string {
  const folder = dirname(path);
  const workspace = /^\.(vscode|cursor)$/.test(basename(folder)) ? dirname(folder) : folder;
  const common = text.replace(/(?<!\$)\{env:(\w+)\}/g, "${$1}").replaceAll("${workspaceFolder}", () => workspace);
  return basename(folder) === ".gemini" ? common.replace(/\$([A-Z_][A-Z\d_]*)\b/g, "${$1}") : common;
}

function serversInJson(text: string, path: string): FoundServer[] {
  const own = parseServers(text).servers;
  const document: JsonObject = parseJsonc(text) ?? {};
  // Claude Code also keeps servers for each project folder.
  const projects = new Map(properties(parseDocument(text))).get("projects");
  const inProjects = properties(projects).flatMap(([cwd, project]) => {
    const section = findNodeAtLocation(project, ["mcpServers"]);
    return parseServers(section ? `{"mcpServers":${sourceOf(section, text)}}` : "").servers.map((server) => ({
      ...server,
      project: cwd,
      raw: field(server.raw, "command") ? { cwd, ...(server.raw as JsonObject) } : server.raw,
    }));
  });
  const isClaudeCode = /^\.(claude|mcp)\.json$/.test(basename(path));
  const excluded = strings(field(document.mcp, "excluded"));
  const inputs = declaredInputs(text).map((input) => ({
    ...input,
    default: input.default && respell(input.default, path),
  }));

  return [...own.map((server) => ({ ...server, project: dirname(path) })), ...inProjects].map(
    ({ name, raw, project }) => {
      const parsed = parseEntry(mapText(raw, (value) => respell(value, path)));
      if ("problem" in parsed) return { name, parsed };
      const denials = isClaudeCode
        ? deniedByClaudeCode(name, [homedir(), dirname(path), project])
        : deniedByOpencode(name, document.tools);
      const denied = [...new Set(denials)].filter((pattern) => pattern !== "*");
      const disabled = parsed.entry.disabled || excluded.includes(name) || denials.includes("*");
      const entry = { ...parsed.entry, disabled, disabledTools: [...parsed.entry.disabledTools, ...denied] };
      return { name, parsed: { ...parsed, entry }, inputs };
    },
  );
}

/** The servers in any supported host's file. */
export function readHostFile(path: string): FoundServer[] {
  try {
    refuseLocked(path);
    const text = readText(path);
    return path.endsWith(".toml") ? serversInToml(text) : serversInJson(text, resolve(path));
  } catch (error) {
    throw new ConfigError(problemIn(path, error));
  }
}
