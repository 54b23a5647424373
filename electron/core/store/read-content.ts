import { DatabaseSync } from "node:sqlite";
import type { Content } from "../../../shared/content.ts";
import { parseJson } from "../../../shared/json.ts";
import { mayHoldExactNumber } from "../../../shared/numbers.ts";

const BUSY_TIMEOUT_MS = 15_000;

function readWhole(path: string, id: string): unknown {
  const sqlite = new DatabaseSync(path, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
  try {
    return sqlite.prepare("SELECT whole FROM contents WHERE id = ?").get(id)?.whole;
  } finally {
    sqlite.close();
  }
}

/** For another process, so that megabytes need not pass through the main thread. */
export function readContent(path: string, id: string): Content {
  const whole = readWhole(path, id);
  if (typeof whole !== "string") throw new Error(`There is no stored content with the id "${id}".`);
  const content: Content = JSON.parse(whole);
  // Only structured content has numbers outside a text, so the rest is spared the search for long ones.
  return content.structured !== undefined && mayHoldExactNumber(whole) ? parseJson(whole) : content;
}
