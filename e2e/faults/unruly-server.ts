import { fromRoot } from "../../scripts/paths.js";
import { nodeEntry } from "../support/servers.ts";
import type { Habits } from "./unruly.ts";

export function unrulyServer(habits: Habits = {}, log?: string) {
  const entry = nodeEntry(fromRoot("e2e/faults/unruly.ts"), [JSON.stringify(habits)], log ? { FIXTURE_LOG: log } : {});
  return { ...entry, protocol: "legacy" };
}
