/** `doubtful` cannot be judged. `nearly` is a list of which only some elements fit, or what a rule may have meant. */
export type Fit = "yes" | "doubtful" | "nearly" | "no";

/** How a list fits, by its elements. An empty one does not. */
export function fitOfAll<T>(items: T[], fitOfItem: (item: T) => Fit): Fit {
  let all: Fit | undefined;
  for (const item of items) {
    const fit = fitOfItem(item);
    if (fit === "nearly" || (all && (all === "no") !== (fit === "no"))) return "nearly";
    if (all !== "doubtful") all = fit;
  }
  return all ?? "no";
}
