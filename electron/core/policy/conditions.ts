import { isAbsolute, relative, sep } from "node:path";
import { isJsonObject, type Json, type JsonObject } from "../../../shared/json.ts";
import type { Condition, Rule } from "../../../shared/trust.ts";
import { matchesWildcard } from "./wildcard.ts";

// Each costs several system calls.
const MAX_PATHS = 1_000;

/** The places that a path may mean, with links resolved. Empty when it cannot be told. */
export type Locate = (path: string) => string[];

/** `doubtful` cannot be judged. `nearly` is a list of which only some elements fit, or a value spelt another way. */
export type Fit = "yes" | "doubtful" | "nearly" | "no";

function valuesAt(value: Json | undefined, keys: string[]): (Json | undefined)[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, keys));
  const [key, ...rest] = keys;
  if (key === undefined) return [value];
  return isJsonObject(value) && Object.hasOwn(value, key) ? valuesAt(value[key], rest) : [undefined];
}

export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

export function folderOf({ under }: { under: string }): string {
  return under.replace("${userHome}", "~");
}

function underFit(path: string, folders: string[], locate: Locate): Fit {
  const verdicts = locate(path).flatMap((place) => folders.map((folder) => isWithin(place, folder)));
  if (verdicts.length === 0 || new Set(verdicts).size > 1) return "doubtful";
  return verdicts[0] ? "yes" : "no";
}

function normalHost(authority: string): string | undefined {
  return URL.parse(`http://${authority}`)?.hostname.replace(/\.$/, "");
}

/** Null for an address without a host, or one that URL parsers are known to read differently. */
export function hostOf(address: string): { name: string; port: string } | null {
  const [, authority = ""] = /^[a-z][a-z\d+.-]*:\/\/([^/?#]+)/i.exec(address) ?? [];
  const url = URL.parse(address);
  const name = url && normalHost(url.host);
  if (!name || !authority || /[\\\s\p{Cc},]|@.*@/u.test(authority)) return null;
  const defaultPort = { "http:": "80", "https:": "443", "ws:": "80", "wss:": "443" }[url.protocol] ?? "";
  return { name, port: url.port || defaultPort };
}

function hostFit(address: string, pattern: string): Fit {
  const host = hostOf(address);
  const wanted = normalHost(pattern);
  if (!host || !wanted) return "doubtful";
  const [, port = host.port] = /:(\d+)$/.exec(pattern) ?? [];
  return matchesWildcard(wanted, host.name) && port === host.port ? "yes" : "no";
}

/** Many servers take "PROD" for "prod", and "5" for 5. */
function valueFit(value: Json, wanted: Json[]): Fit {
  const loosely = (it: Json): string => String(it).normalize("NFKC").trim().toLowerCase();
  return wanted.includes(value) ? "yes" : wanted.map(loosely).includes(loosely(value)) ? "nearly" : "no";
}

function conditionFit(condition: Condition, values: (Json | undefined)[], locate: Locate): Fit {
  if ("under" in condition && values.length > MAX_PATHS) return "doubtful";
  const folders = "under" in condition ? locate(folderOf(condition)) : [];
  const fits = values.map((value): Fit => {
    if (value === undefined) return "no";
    if (isJsonObject(value)) return "doubtful";
    if ("equals" in condition) return valueFit(value, [condition.equals]);
    if ("oneOf" in condition) return valueFit(value, condition.oneOf);
    if (typeof value !== "string") return value === null ? "no" : "doubtful";
    return "under" in condition ? underFit(value, folders, locate) : hostFit(value, condition.host);
  });
  if (fits.every((fit) => fit === "no")) return "no";
  return fits.includes("no") || fits.includes("nearly") ? "nearly" : fits.includes("doubtful") ? "doubtful" : "yes";
}

/** How well a call fits a rule: as well as its worst condition. */
export function ruleFit(
  rule: Rule,
  call: { server: string; tool: string; arguments: JsonObject },
  locate: Locate,
): Fit {
  if (!matchesWildcard(rule.server, call.server) || !matchesWildcard(rule.tool, call.tool)) return "no";
  const fits = Object.entries(rule.when ?? {}).map(([name, condition]) =>
    conditionFit(condition, valuesAt(call.arguments, name.split(".")), locate),
  );
  return (["no", "nearly", "doubtful"] as const).find((fit) => fits.includes(fit)) ?? "yes";
}
