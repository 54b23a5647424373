import { create } from "zustand";
import { type Allowance, type Call, type CallReview, serverOf } from "../../../shared/call.ts";
import type { Flow, Review, Rules } from "../../../shared/trust.ts";

export type Duration = "once" | "chat" | "always";

/** What the person has picked on a card, short of deciding. */
export interface Picks {
  /** Absent, the flow lasts as long as the allowance does. */
  flow?: Duration | "share";
  /** Ids, so that a tick never passes to a later change. */
  accepted?: string[];
  /** The label of the chosen suggestion, while "Always allow…" is open. */
  suggestion?: string;
}

type Target = Pick<Call, "target">;

/** A suggestion that is no longer made is no longer picked. During an edit the narrowest takes its place. */
export function currentPicks(review: CallReview | undefined, picks: Picks = {}): Picks {
  const { suggestions = [], edited } = review ?? {};
  const successor = edited && picks.suggestion !== undefined ? suggestions[0] : undefined;
  return { ...picks, suggestion: (suggestions.find(({ label }) => label === picks.suggestion) ?? successor)?.label };
}

/** Changes whenever the buttons would grant something else, but not with each word of an edit. */
export function offerOf(review: CallReview | undefined, picks: Picks): string {
  if (!review) return "";
  const { shown, ungrantedSources, circle, marks, changes, suggestions, isOtherwiseAllowed } = review;
  const rules = suggestions.find(({ label }) => label === picks.suggestion)?.rules ?? suggestions.length > 0;
  return JSON.stringify([shown.call, ungrantedSources, circle, marks, changes, rules, isOtherwiseAllowed]);
}

/** In rules.json a name that holds `*` would be a wildcard. */
export function canSaveFlows(call: Target, { ungrantedSources, circle }: Review): boolean {
  return ![serverOf(call) ?? "", ...ungrantedSources, ...circle].some((name) => name.includes("*"));
}

/** Whether a lasting allowance would spare the next such call from asking. Under an ask rule, none can. */
export function canLast({ ungrantedSources, suggestions }: Review, { flow }: Picks): boolean {
  return suggestions.length > 0 && !(flow === "once" && ungrantedSources.length > 0);
}

function flowsOf(call: Target, { ungrantedSources, circle }: Review, isShared: boolean): Flow[] {
  const inward = ungrantedSources.map((from) => ({ from, to: serverOf(call) ?? "" }));
  if (!isShared) return inward;
  const among = circle.flatMap((from) => circle.filter((to) => to !== from).map((to) => ({ from, to })));
  return [...among, ...inward.filter(({ from, to }) => !circle.includes(from) || !circle.includes(to))];
}

/** What a button grants. One that lasts also settles every reason for asking that the card shows. */
export function allowanceOf(call: Target, review: Review, picks: Picks, duration: Duration): Allowance {
  const flow = review.ungrantedSources.length > 0 ? (picks.flow ?? duration) : "once";
  const savesFlows = (flow === "always" || flow === "share") && canSaveFlows(call, review);
  const suggestion = review.suggestions.find(({ label }) => duration === "always" && label === picks.suggestion);
  const always: Rules = {
    rules: suggestion?.rules ?? [],
    flows: savesFlows ? flowsOf(call, review, flow === "share") : [],
  };
  return {
    action: "allow",
    scope: duration === "chat" ? "chat" : "once",
    accepts: review.changes.map(({ id }) => id).filter((id) => duration !== "once" || picks.accepted?.includes(id)),
    ...(flow !== "once" && !savesFlows && { chatSources: review.ungrantedSources }),
    ...(always.rules.length + always.flows.length > 0 && { always }),
  };
}

/** Picks by call id. They outlive the dialog, so that looking at another chat does not undo them. */
export const usePicks = create<Record<string, Picks>>(() => ({}));

/** Null forgets them all. */
export function pick(callId: string, more: Picks | null): void {
  usePicks.setState(
    ({ [callId]: picks, ...others }) => (more ? { ...others, [callId]: { ...picks, ...more } } : others),
    true,
  );
}
