import { type Call, isScript } from "../../../../shared/call.ts";
import type { Message, Part } from "../../../../shared/chat.ts";
import type { Transcript } from "../../../state/transcript.ts";

/** Finished calls that follow one another, with the reasoning between them. */
export interface Fold {
  /** Of its lines, in order. */
  keys: string[];
  calls: Call[];
  /** How many of its lines are drawn. Zero while it is closed. */
  shown: number;
  /** It begins where the loaded messages do, so it may have more calls than these. */
  isPartial: boolean;
}

/** Where a part stands in a fold. */
export interface Member {
  fold: Fold;
  index: number;
}

/** What the person has done to the lines, by their keys. A fold has no key, since it grows at both ends. */
export interface Folding {
  /** These stay out of any fold. */
  kept: ReadonlySet<string>;
  /** How many lines their fold shows. */
  shown: ReadonlyMap<string, number>;
}

export function keyOf({ id }: Message, part: Part, position: number): string {
  return part.type === "call" ? part.callId : `${id} ${position}`;
}

export function isBlank(part: Part | undefined): boolean {
  return !part || (part.type === "text" && !/\S/.test(part.text)) || (part.type === "reasoning" && part.text === "");
}

/** Whatever has something to show or to warn of stays in sight. A script is a fold of its own. */
function canFold(call: Call): boolean {
  const { status, warnings, proposedArguments, result, definition } = call;
  const isPlain = warnings.length === 0 && !proposedArguments && !result?.hasMedia && !result?.hasHidden;
  return status === "succeeded" && isPlain && !definition?.view && !isScript(call);
}

/**
 * Where the work in progress begins. A turn's latest step stays unfolded until the next one or the model's words take
 * its place, so that no line comes and goes with each call.
 */
function liveStart({ chat, messages, hasLater, isOtherBranch }: Transcript): number {
  if (hasLater || isOtherBranch || (chat.status !== "running" && chat.status !== "needs_approval"))
    return messages.length;
  const index = messages.findLastIndex(({ parts }) => parts.some((it) => !isBlank(it) && it.type !== "reasoning"));
  return messages[index]?.parts.some((part) => part?.type === "call") ? index : index + 1;
}

/** The parts that are in folds, by their message's id and their position in it. */
export function findFolds(transcript: Transcript, { kept, shown }: Folding): Map<string, Member[]> {
  const { messages, calls, forks, hasEarlier } = transcript;
  const members = new Map<string, Member[]>();
  let run: { messageId: string; position: number; key: string; call?: Call }[] = [];
  let isAtStart = hasEarlier;

  function endRun(): void {
    const [lines, isPartial] = [run, isAtStart];
    [run, isAtStart] = [[], false];
    const fold = {
      keys: lines.map(({ key }) => key),
      calls: lines.flatMap(({ call }) => call ?? []),
      shown: 0,
      isPartial,
    };
    // One call's own line says more than its summary would.
    if (fold.calls.length < 2) return;
    for (const [index, { messageId, position, key }] of lines.entries()) {
      fold.shown = Math.max(fold.shown, shown.get(key) ?? 0);
      const ofMessage = members.get(messageId) ?? [];
      ofMessage[position] = { fold, index };
      members.set(messageId, ofMessage);
    }
  }

  for (const message of messages.slice(0, liveStart(transcript))) {
    for (const [position, part] of message.parts.entries()) {
      if (isBlank(part)) continue;
      const key = keyOf(message, part, position);
      const call = part.type === "call" ? calls[part.callId] : undefined;
      const folds = !kept.has(key) && (call ? canFold(call) : part.type === "reasoning");
      if (folds) run.push({ messageId: message.id, position, key, call });
      else endRun();
    }
    if (hasFooter(message, forks[message.parentId ?? ""])) endRun();
  }
  endRun();
  return members;
}

/** Whether a branch switcher or a notice stands under the message, and must not be folded away. */
export function hasFooter({ status }: Message, siblings: string[] | undefined): boolean {
  return status === "incomplete" || (siblings?.length ?? 0) > 1;
}
