import type { ReactNode } from "react";
import { allowanceOf } from "../../../shared/allowance.ts";
import { serverOf } from "../../../shared/call.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { describeSources } from "../../../shared/rule-text.ts";
import { useAction } from "../../bridge/use-action.ts";
import { DecisionButton } from "../../ui/decision-button.tsx";
import { reportFailure } from "../../ui/toasts.tsx";
import { decideAll, denialOf } from "./decide.ts";
import { useCallDrafts } from "./drafts.ts";
import { type CardPicks, currentPicks, usePicks } from "./picks.ts";
import type { Reviewed } from "./use-reviews.ts";

/** A card's flow question may have scrolled out of view, so the button repeats it. */
function flowNotes({ call, review }: Reviewed, picks?: CardPicks): string[] {
  if (!review?.ungrantedSources.length) return [];
  const { flow = "once" } = currentPicks(review, picks);
  const duration = { once: "once", chat: "in this chat", project: `in project ${review.project}`, always: "always" };
  const sources = describeSources(review.ungrantedSources);
  return [`${serverOf(call)} receive what this chat has read from ${sources}, ${duration[flow]}`];
}

/** Allows each call once, with what was picked on its card. One with an edit or a note is left to its own buttons. */
export function DecideAll({ cards }: { cards: Reviewed[] }): ReactNode {
  const picks = usePicks();
  const drafts = useCallDrafts();
  const free = cards.filter(({ call }) => !(call.id in drafts));
  const isChoosingRule = free.some(({ call, review }) => currentPicks(review, picks[call.id]).place);
  const allowing = useAction();
  const notes = [...new Set(free.flatMap((card) => flowNotes(card, picks[card.call.id])))];
  const denials = () => cards.map((card) => ({ call: card.call, decision: denialOf(card) }));
  const allowances = free.flatMap(({ call, review }) => {
    if (!review) return [];
    const allowance = allowanceOf(call, review, currentPicks(review, picks[call.id]), "once");
    return [{ call, decision: { ...allowance, shown: { call: review.shown.call } } }];
  });
  const isPartial = free.length > 0 && free.length < cards.length;
  return (
    <div className="row approval-all">
      {notes.length > 0 && (
        <p className="hint">
          Allowing {isPartial ? "the rest" : "all"} lets {revealHidden(notes.join("; and "))}.
        </p>
      )}
      <DecisionButton variant="quiet" onDecide={() => decideAll(denials()).catch(reportFailure)}>
        Deny all
      </DecisionButton>
      <DecisionButton
        disabled={free.length === 0 || isChoosingRule || allowances.length < free.length}
        onDecide={() => allowing.run(() => decideAll(allowances).catch(reportFailure))}
      >
        {isPartial ? `Allow the other ${free.length === 1 ? "one" : free.length}` : `Allow all ${cards.length}`}
      </DecisionButton>
    </div>
  );
}
