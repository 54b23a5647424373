import { diffArrays } from "diff";
import type { Change } from "./trust.ts";

const MAX_EDITS = 2_000;

export interface ChangeLine {
  kind: "same" | "added" | "removed";
  text: string;
}

/** Every line of both versions. Two that have little in common are shown one after the other. */
export function changeLines({ before, after }: Pick<Change, "before" | "after">): ChangeLine[] {
  const [old, now] = [before ? before.split("\n") : [], after ? after.split("\n") : []];
  const parts = diffArrays(old, now, { maxEditLength: MAX_EDITS }) ?? [
    { added: false, removed: true, value: old },
    { added: true, removed: false, value: now },
  ];
  return parts.flatMap(({ added, removed, value }) =>
    value.map((text): ChangeLine => ({ kind: added ? "added" : removed ? "removed" : "same", text })),
  );
}
