export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Iterative, because it guards the recursive code that runs after it. */
export function nestsDeeperThan(value: unknown, limit: number): boolean {
  let level: unknown[] = [value];
  for (let depth = 0; ; depth++) {
    const containers = level.filter((item): item is object => typeof item === "object" && item !== null);
    if (containers.length === 0) return false;
    if (depth === limit) return true;
    level = containers.flatMap((container) => Object.values(container));
  }
}

export function optionalText(value: Json | undefined): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}
