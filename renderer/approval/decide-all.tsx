import type { ReactNode } from "react";
import { revealHidden } from "../../shared/hidden-characters.ts";
import { describeSources } from "../../shared/rule-text.ts";
import { useAction } from "../bridge/use-action.ts";
import { DecisionButton } from "../ui/decision-button.tsx";
import { reportFailure } from "../ui/toasts.tsx";
import { allowanceOf, type Picks } from "./allowance.ts";
import { decideAll } from "./decide.ts";
import { useEdits, usePicks } from "./store.ts";
import type { Reviewed } from "./use-reviews.ts";

/** A card's flow question may have scrolled out of view, so the button repeats it. */
function flowNotes({ call, review }: Reviewed, { flow = "once" }: Picks = {}): string[] {
  if (!review?.ungrantedSources.length) return [];
  const duration = { once: "once", chat: "for this chat", always: "always", share: "always" }[flow];
  return [
    `${call.server} receive what this chat has read from ${describeSources(review.ungrantedSources)}, ${duration}`,
    ...(flow === "share" ? [`${describeSources(review.circle)} share with each other`] : []),
  ];
}

/** Allows each call once, with what was picked on its card. */
export function DecideAll({ cards }: { cards: Reviewed[] }): ReactNode {
  const picks = usePicks();
  const isEditing = useEdits((edits) => cards.some(({ call }) => call.id in edits));
  const isChoosingRule = cards.some(({ call }) => picks[call.id]?.suggestion !== undefined);
  const allowing = useAction();
  const notes = [...new Set(cards.flatMap((card) => flowNotes(card, picks[card.call.id])))];
  const denials = cards.map(({ call }) => ({ call, decision: { action: "deny" } as const }));
  const allowances = cards.flatMap(({ call, review }) =>
    review ? [{ call, decision: allowanceOf(call, review, picks[call.id] ?? {}, "once") }] : [],
  );
  return (
    <div className="row approval-all">
      {notes.length > 0 && <p className="hint">Allowing all lets {revealHidden(notes.join("; and "))}.</p>}
      <DecisionButton variant="quiet" onDecide={() => decideAll(denials).catch(reportFailure)}>
        Deny all
      </DecisionButton>
      <DecisionButton
        disabled={isEditing || isChoosingRule || allowances.length < cards.length}
        onDecide={() => allowing.run(() => decideAll(allowances).catch(reportFailure))}
      >
        Allow all {cards.length}
      </DecisionButton>
    </div>
  );
}
