// What noting and comparing files adds to a call, and how long it keeps the main thread from its next timer.

import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { newCall } from "../../electron/core/calls/call.ts";
import type { ServerCall } from "../../electron/core/store/calls.ts";
import { createHost } from "../support/core.ts";
import { cpuMs, median, report } from "./report.ts";

const RUNS = 5;
const CASES: Record<string, { count: number; bytes: number }> = {
  "No file": { count: 0, bytes: 0 },
  "One file of 10 kB": { count: 1, bytes: 1e4 },
  "One file of 10 MB": { count: 1, bytes: 1e7 },
  "100 files of 10 kB": { count: 100, bytes: 1e4 },
};

const folder = mkdtempSync(join(tmpdir(), "foyer-bench-"));
const { store, fileNotes, close } = createHost({
  home: join(folder, "home"),
  frontEnd: "command",
  openLink: async () => {},
});
const server = { cwd: folder, args: [], roots: [], writable: undefined };

async function measured<T>(work: () => Promise<T>): Promise<{ value: T; ms: number; pause: number }> {
  let [last, pause] = [cpuMs(), 0];
  const tick = (): void => {
    pause = Math.max(pause, cpuMs() - last);
    last = cpuMs();
  };
  const [ticker, start] = [setInterval(tick, 1), performance.now()];
  const value = await work();
  const ms = performance.now() - start;
  tick();
  clearInterval(ticker);
  return { value, ms, pause };
}

for (const [name, { count, bytes }] of Object.entries(CASES)) {
  const paths = Array.from({ length: count }, (_, index) => join(folder, `${index}`));
  const rewrite = (): void => {
    for (const path of paths) writeFileSync(path, randomBytes(bytes));
  };
  const [times, pauses]: [number[], number[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    rewrite();
    const values = { title: "A title", labels: ["one", "two"], paths };
    const target = { kind: "server", server: "box" } as const;
    const call = newCall({ origin: { kind: "person" }, target, tool: "write", arguments: values, status: "succeeded" });
    store.calls.add(call);
    const before = await measured(async () => {
      const note = await fileNotes.take(call as ServerCall, server, new AbortController().signal);
      if (count > 0) store.transaction(note.record);
      return note;
    });
    rewrite();
    const after = await measured(before.value.compare);
    if (store.fileChanges.of(call.id).length !== count) throw new Error(`${name}: the changes were not all found.`);
    times.push(before.ms + after.ms);
    pauses.push(Math.max(before.pause, after.pause));
  }
  report(name, `adds ${median(times).toFixed(2)} ms, longest pause ${median(pauses).toFixed(2)} ms`);
}
await close();
rmSync(folder, { recursive: true });
