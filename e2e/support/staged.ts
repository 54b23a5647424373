import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Part } from "../fixtures/staged.ts";
import { fixtureEntry, readCalls, readLog } from "./servers.ts";

export type { Part };

/** A server that plays `part`, with its files in `folder`. */
export function stagedServer(folder: string, name: string, part: Part) {
  const [file, log] = [join(folder, `${name}.part.json`), join(folder, `${name}.log`)];
  const play = (next: Part) => writeFileSync(file, JSON.stringify(next));
  const starts = () => readLog(log).flatMap((entry) => (entry.event === "start" ? [entry.pid] : []));
  play(part);
  return {
    entry: { ...fixtureEntry("staged", [file], { FIXTURE_LOG: log }), protocol: "legacy" },
    received: () => readCalls(log),
    /** What Foyer answered to its own requests. */
    answers: () => readLog(log).flatMap((entry) => (entry.event === "answer" ? [entry.response] : [])),
    starts,
    /** For the next time that it is asked. */
    play,
    /** Has the running server announce that its tools have changed. */
    change(next: Part): void {
      const pid = starts().at(-1);
      if (!pid) throw new Error(`The server "${name}" has not started.`);
      play(next);
      process.kill(pid, "SIGUSR2");
    },
  };
}
