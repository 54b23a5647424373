export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

export function timed(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export function cpuMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1_000;
}

/** Prints a figure. One that misses its target makes the benchmark exit with 1. */
export function report(measure: string, figure: string, target?: { text: string; holds: boolean }): void {
  console.log(`${measure}: ${figure}${target ? ` (${target.holds ? "holds" : "MISSES"}: ${target.text})` : ""}`);
  if (target && !target.holds) process.exitCode = 1;
}
