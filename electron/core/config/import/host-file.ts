import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { isJsonObject, type Json, type JsonObject } from "../../../../shared/json.ts";
import { ConfigError, problemIn, readText } from "../config-file.ts";
import { type ConfiguredServer, type ParsedEntry, parseEntry, parseServers } from "../servers-file.ts";

export interface FoundServer {
  name: string;
  parsed: ParsedEntry;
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

function strings(value: Json | undefined): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}

function field(value: Json | undefined, key: string): Json | undefined {
  return isJsonObject(value) ? value[key] : undefined;
}

/** Claude Code denies `mcp__SERVER` and `mcp__SERVER__TOOL` in a file beside its servers. */
function claudeCodeDenials(path: string): string[] {
  const settings = join(dirname(path), ".claude", "settings.json");
  if (!/^\.(claude|mcp)\.json$/.test(basename(path)) || !existsSync(settings)) return [];
  return strings(field(field(parseJsonc(readText(settings)), "permissions"), "deny"));
}

/** Rewrites another host's variables as Foyer's. */
function respell(text: string, path: string): string {
  const folder = dirname(path);
  const workspace = /^\.(vscode|cursor)$/.test(basename(folder)) ? dirname(folder) : folder;
  const common = text
    .replace(/(?<!\$)\{env:(\w+)\}/g, "${$1}")
    .replaceAll("${input:", "${secret:")
    .replaceAll("${workspaceFolder}", () => workspace);
  return basename(folder) === ".gemini" ? common.replace(/\$([A-Z_][A-Z\d_]*)\b/g, "${$1}") : common;
}

function serversInJson(text: string, path: string): FoundServer[] {
  const own = parseServers(text).servers;
  const document: JsonObject = parseJsonc(text) ?? {};
  // Claude Code also keeps servers for each project folder.
  const inProjects = Object.entries(isJsonObject(document.projects) ? document.projects : {}).flatMap(
    ([cwd, project]) =>
      parseServers(JSON.stringify({ mcpServers: field(project, "mcpServers") })).servers.map((server) => ({
        ...server,
        raw: field(server.raw, "command") ? { cwd, ...(server.raw as JsonObject) } : server.raw,
      })),
  );
  const denials = claudeCodeDenials(path);
  const excluded = strings(field(document.mcp, "excluded"));

  return [...own, ...inProjects].map(({ name, raw }) => {
    const parsed = parseEntry(mapText(raw, (value) => respell(value, path)));
    if ("problem" in parsed) return { name, parsed };
    const prefix = `mcp__${name}__`;
    const denied = denials.filter((rule) => rule.startsWith(prefix)).map((rule) => rule.slice(prefix.length));
    const disabled =
      parsed.entry.disabled || excluded.includes(name) || denials.includes(`mcp__${name}`) || denied.includes("*");
    return {
      name,
      parsed: { entry: { ...parsed.entry, disabled, disabledTools: [...parsed.entry.disabledTools, ...denied] } },
    };
  });
}

/** The servers in any supported host's file. */
export function readHostFile(path: string): FoundServer[] {
  try {
    const text = readText(path);
    return path.endsWith(".toml") ? serversInToml(text) : serversInJson(text, resolve(path));
  } catch (error) {
    throw new ConfigError(problemIn(path, error));
  }
}
