import { execFileSync } from "node:child_process";
import { SqlEngine } from "../../electron/core/compute/sql/engine.ts";
import { SQL_LIMITS, type SqlLimits } from "../../electron/core/compute/sql/protocol.ts";
import type { Host } from "../../electron/core/host.ts";
import { newId } from "../../electron/core/store/database.ts";
import type { Store } from "../../electron/core/store/store.ts";
import { fromRoot } from "../../scripts/paths.js";

/** With the built child. From source, each of its threads would first strip the types. */
export function builtEngine({ store, events }: Host, limits: Partial<SqlLimits> = {}): SqlEngine {
  return new SqlEngine(store, events, { ...SQL_LIMITS, ...limits }, fromRoot("dist/electron/sql-worker.js"));
}

/** Stores a text as a result of the chat, and gives its id. */
export function storedResult(store: Store, chatId: string, text: string): string {
  const id = newId();
  const whole = JSON.stringify({ blocks: [{ type: "text", text }] });
  store.contents.add(chatId, { id, source: null, excerpt: [], whole, text });
  return id;
}

/** The ids of the processes that run SQL for that home. */
export function sqlProcesses(home: string): number[] {
  return execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes("sql-worker") && line.includes(home))
    .map((line) => Number.parseInt(line, 10));
}
