/** Waits until `promise` settles, `ms` pass or `signal` aborts, and says whether it was the first. Never rejects. */
export function settlesWithin(promise: Promise<unknown>, ms: number, signal?: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    const finish = (settled: boolean): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
      resolve(settled);
    };
    const giveUp = (): void => finish(false);
    const timer = setTimeout(giveUp, Math.max(0, ms));
    if (signal?.aborted) return giveUp();
    signal?.addEventListener("abort", giveUp);
    promise.then(
      () => finish(true),
      () => finish(true),
    );
  });
}
