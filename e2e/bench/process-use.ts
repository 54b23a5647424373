import { readdirSync, readFileSync } from "node:fs";
import { sum } from "../../electron/core/context/tokens.ts";

const TICKS_A_SECOND = 100;

/** Empty for a process that has just ended. */
function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** The fields of /proc/PID/stat after the program's name, which may hold spaces. */
function statOf(pid: number): number[] {
  return procFile(pid, "stat")
    .replace(/^.*\) /s, "")
    .split(" ")
    .map(Number);
}

function treeOf(root: number): number[] {
  const children = Map.groupBy(readdirSync("/proc").map(Number).filter(Boolean), (pid) => statOf(pid)[1]);
  const below = (pid: number): number[] => [pid, ...(children.get(pid) ?? []).flatMap(below)];
  return below(root);
}

/** Proportional set size, in MiB, but for the processes whose command line matches `except`. */
export function memoryOfTree(root: number, except?: RegExp): number {
  const pids = treeOf(root).filter((pid) => !except?.test(procFile(pid, "cmdline")));
  return sum(pids.map((pid) => Number(/^Pss:\s+(\d+)/m.exec(procFile(pid, "smaps_rollup"))?.[1] ?? 0))) / 1_024;
}

/** User and system time so far, in seconds. */
export function cpuOfTree(root: number): number {
  return sum(treeOf(root).flatMap((pid) => statOf(pid).slice(11, 15))) / TICKS_A_SECOND;
}
