import { ShieldQuestionMark } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { Call } from "../../../shared/call.ts";
import { useSettled } from "../../ui/use-settled.ts";
import { ApprovalCard } from "./approval-card.tsx";
import { DecideAll } from "./decide-all.tsx";
import { DockedDialog } from "./docked-dialog.tsx";
import { GroupOffer } from "./group-offer.tsx";
import { currentPicks, offerOf, usePicks } from "./picks.ts";
import { type Reviewed, useReviews } from "./use-reviews.ts";

/** Names all that places the buttons. A review that changes moves them, and so does "Always allow…". */
function useArrangement(cards: Reviewed[]): { arrangement: string; isSettled: boolean } {
  const picks = usePicks();
  const offers = (picked: typeof picks): string =>
    cards
      .map(({ call, review }) => call.id + call.reason + offerOf(review, currentPicks(review, picked[call.id])))
      .join();
  return { arrangement: offers({}), isSettled: useSettled(offers(picks)) };
}

function Cards({ cards }: { cards: Reviewed[] }): ReactNode {
  const listRef = useRef<HTMLDivElement>(null);
  const { arrangement, isSettled } = useArrangement(cards);

  // A decision removes the focused button. The focus moves to where Enter does nothing, never to another button.
  useLayoutEffect(() => {
    if (arrangement && document.activeElement === document.body) {
      listRef.current?.querySelector("fieldset")?.focus({ preventScroll: true });
      listRef.current?.scrollTo({ top: 0 });
    }
  }, [arrangement]);

  return (
    <DockedDialog
      icon={ShieldQuestionMark}
      heading={cards.length === 1 ? "Approve this tool call" : `Approve ${cards.length} tool calls`}
      assurance="Nothing is sent until you allow it"
      isSettled={isSettled}
    >
      <GroupOffer cards={cards} />
      {/* The buttons scroll with the arguments, so none is in reach before the last argument has been in view. */}
      <div className="approval-list" ref={listRef}>
        {cards.map((card) => (
          <ApprovalCard key={card.call.id + card.call.reason} {...card} />
        ))}
        {cards.length > 1 && <DecideAll key={arrangement} cards={cards} />}
      </div>
    </DockedDialog>
  );
}

export function ApprovalDialog({ calls }: { calls: Call[] }): ReactNode {
  const cards = useReviews(calls);
  return cards.length > 0 && <Cards cards={cards} />;
}
