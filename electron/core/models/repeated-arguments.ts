import { nestsDeeperThan } from "../../../shared/json.ts";
import { fingerprint } from "../base/fingerprint.ts";
import { MAX_NESTING } from "../base/limits.ts";
import { parseOrUndefined } from "./streams.ts";

const NO_ARGUMENTS = fingerprint({});

/** The same for arguments that differ only in spacing or in the order of their keys. */
export function argumentsKey(input: string): string {
  const values = parseOrUndefined(input.trim() || "{}");
  return values === undefined || nestsDeeperThan(values, MAX_NESTING) ? input : fingerprint(values);
}

/** Cuts after each outermost object. */
function splitObjects(input: string): string[] {
  const pieces: string[] = [];
  let [start, depth, isInString] = [0, 0, false];
  for (const { 0: sign, index } of input.matchAll(/\\.|["{}]/gs)) {
    if (sign === '"') isInString = !isInString;
    else if (!isInString && sign === "{") depth++;
    else if (!isInString && sign === "}" && --depth === 0) {
      pieces.push(input.slice(start, index + 1));
      start = index + 1;
    }
  }
  return [...pieces, input.slice(start)].filter((piece) => piece.trim());
}

/** Gateways put `{}` before or after a call's arguments, or send them again. Objects that differ stay invalid. */
export function withoutRepeats(input: string): string {
  const pieces = splitObjects(input);
  if (pieces.length < 2) return input;
  const distinct = new Map(pieces.map((piece) => [argumentsKey(piece), piece]));
  distinct.delete(NO_ARGUMENTS);
  return distinct.size > 1 ? input : ([...distinct.values()][0] ?? "{}");
}
