import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { isJsonObject, type Json } from "../../../../shared/json.ts";
import { readText } from "../../base/text.ts";
import { matchesWildcard } from "../../base/wildcard.ts";

export function strings(value: Json | undefined): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}

export function field(value: Json | undefined, key: string): Json | undefined {
  return isJsonObject(value) ? value[key] : undefined;
}

/** Other hosts' rules name a server and its tool in one word. Gives the tools' patterns, `*` for the whole server. */
function toolsOf(server: string, separator: string, rules: string[]): string[] {
  const name = server.replace(/[^\w-]/g, "_");
  return rules.flatMap((rule) => {
    const prefix = [server, name].map((it) => it + separator).find((it) => rule.startsWith(it));
    if (prefix) return [rule.slice(prefix.length)];
    if (rule === server || matchesWildcard(rule, name)) return ["*"];
    const [owner = "", ...tool] = rule.split(separator);
    return owner.includes("*") && tool.length > 0 && matchesWildcard(owner, name) ? [tool.join(separator)] : [];
  });
}

/** Claude Code denies `mcp__SERVER` and `mcp__SERVER__TOOL` in the settings of the user and of each project. */
export function deniedByClaudeCode(server: string, folders: string[]): string[] {
  const settings: Json[] = folders
    .flatMap((folder) => ["settings.json", "settings.local.json"].map((name) => join(folder, ".claude", name)))
    .filter((path) => existsSync(path))
    .map((path) => parseJsonc(readText(path)));
  const rules = settings.flatMap((it) => strings(field(field(it, "permissions"), "deny")));
  return toolsOf(server, "__", [
    ...rules.filter((rule) => rule.startsWith("mcp__")).map((rule) => rule.slice("mcp__".length)),
    ...settings.flatMap((it) => strings(field(it, "disabledMcpjsonServers"))),
  ]);
}

/** opencode switches off `SERVER_TOOL` under "tools". */
export function deniedByOpencode(server: string, tools: Json | undefined): string[] {
  const off = Object.entries(isJsonObject(tools) ? tools : {}).flatMap(([rule, isOn]) => (isOn === false ? rule : []));
  return toolsOf(server, "_", off);
}
