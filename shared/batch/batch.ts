import { allowanceOf, allowDurations, type Picks, subjectOf } from "../allowance.ts";
import { type Allowance, type CallReview, serverOf } from "../call.ts";
import { describeSources } from "../rule-text.ts";
import type { Oddity } from "./oddities.ts";

/** Fewer calls are read more easily in full. */
export const FEWEST_ROWS = 3;

/** Equal for the calls that make one table: those of one answer, script or view, to one version of one tool. */
export function batchOf({ call, changes }: CallReview): string {
  return JSON.stringify([call.origin, serverOf(call), call.tool, changes.map(({ id }) => id)]);
}

/** The call that asks what most of them do. Its reason and its questions are shown once, for the table. */
export function leadOf(reviews: CallReview[]): CallReview | undefined {
  const kinds = Map.groupBy(reviews, ({ call, effect, ungrantedSources }) =>
    JSON.stringify([effect, call.reason, call.problem, ungrantedSources]),
  );
  return [...kinds.values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

export function asksSameFlow(review: CallReview, lead: CallReview): boolean {
  return JSON.stringify(review.ungrantedSources) === JSON.stringify(lead.ungrantedSources);
}

/** What a row asks that its table does not. */
export function questionsOf(review: CallReview, lead: CallReview): Oddity[] {
  const { call, ungrantedSources } = review;
  const isSameProblem = JSON.stringify(call.problem) === JSON.stringify(lead.call.problem);
  const notes = [
    review.effect === "change" && lead.effect === "read" && "May change something, while the others read",
    ungrantedSources.length > 0 &&
      !asksSameFlow(review, lead) &&
      `Lets ${serverOf(call)} receive from ${describeSources(ungrantedSources)}`,
    !isSameProblem && call.problem?.kind === "needs_sign_in" && "Needs you to sign in",
    call.reason !== lead.call.reason && call.reason,
    ...call.warnings.filter((warning) => !lead.call.warnings.includes(warning)),
  ];
  return notes.flatMap((words) => (words ? { words } : []));
}

/** The row whose allowance can carry what was picked for the table. The others are then allowed once. */
export function carrierOf(chosen: CallReview[], lead: CallReview): CallReview | undefined {
  return chosen.find((review) => asksSameFlow(review, lead) && subjectOf(review) === subjectOf(lead));
}

/** Whether "for this chat", or for a script, would mean for these rows what it means for their table. */
export function canLast(chosen: CallReview[], lead: CallReview, duration: "script" | "chat"): boolean {
  const carrier = carrierOf(chosen, lead);
  return carrier !== undefined && allowDurations(carrier.call, carrier).includes(duration);
}

/** An allowance for each chosen row. Whatever reaches beyond the calls is granted by one of them. */
export function allowancesOf(
  chosen: CallReview[],
  lead: CallReview,
  picks: Picks,
  duration: Allowance["scope"],
): Allowance[] {
  const carrier = carrierOf(chosen, lead);
  return chosen.map((review, index) => {
    if (review === carrier) return allowanceOf(review.call, review, picks, duration);
    return allowanceOf(review.call, review, !carrier && index === 0 ? { accepted: picks.accepted } : {}, "once");
  });
}
