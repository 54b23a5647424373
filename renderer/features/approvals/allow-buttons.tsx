import type { ReactNode } from "react";
import type { Call } from "../../../shared/call.ts";
import type { Review } from "../../../shared/trust.ts";
import { DecisionButton } from "../../ui/decision-button.tsx";
import { canLast, type Duration, type Picks, pick } from "./allowance.ts";

interface AllowButtonsProps {
  call: Call;
  review: Review;
  picks: Picks;
  isDisabled: boolean;
  onAllow(duration: Duration): void;
}

export function AllowButtons({ call, review, picks, isDisabled, onAllow }: AllowButtonsProps): ReactNode {
  const isChoosingRule = picks.suggestion !== undefined;
  const cannotLast = isDisabled || !canLast(review, picks);
  const [narrowest] = review.suggestions;
  return (
    <div className="row push">
      {narrowest && (
        <DecisionButton
          variant="quiet"
          disabled={cannotLast && !isChoosingRule}
          onDecide={() => pick(call.id, { suggestion: isChoosingRule ? undefined : narrowest.label })}
        >
          {isChoosingRule ? "Back" : "Always allow…"}
        </DecisionButton>
      )}
      {narrowest && call.chatId !== null && !isChoosingRule && (
        <DecisionButton
          title="Stop asking about this tool in this chat, whatever its arguments"
          disabled={cannotLast}
          onDecide={() => onAllow("chat")}
        >
          Allow for this chat
        </DecisionButton>
      )}
      {isChoosingRule ? (
        <DecisionButton key="always" variant="primary" disabled={cannotLast} onDecide={() => onAllow("always")}>
          Save and allow
        </DecisionButton>
      ) : (
        <DecisionButton key="once" variant="primary" disabled={isDisabled} onDecide={() => onAllow("once")}>
          Allow once
        </DecisionButton>
      )}
    </div>
  );
}
