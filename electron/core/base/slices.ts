import { setImmediate } from "node:timers/promises";

const SLICE_MS = 10;

/** Lets timers and input have a turn. After input, a single immediate would run before either. */
export async function yieldToEventLoop(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

/** Like `map`, for so many items that the process would otherwise stop answering. */
export async function mapInSlices<T, U>(items: Iterable<T>, change: (item: T) => U): Promise<U[]> {
  const changed: U[] = [];
  let since = performance.now();
  for (const item of items) {
    changed.push(change(item));
    if (performance.now() - since < SLICE_MS) continue;
    await yieldToEventLoop();
    since = performance.now();
  }
  return changed;
}
