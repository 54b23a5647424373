import { fixtureEntry } from "../support/servers.ts";
import type { Habits } from "./unruly.ts";

export function unrulyServer(habits: Habits = {}, log?: string) {
  const entry = fixtureEntry("unruly", [JSON.stringify(habits)], log ? { FIXTURE_LOG: log } : {});
  return { ...entry, protocol: "legacy" };
}
