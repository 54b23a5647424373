import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import type { Message } from "../../../../shared/chat.ts";
import { useConversation } from "../../../state/conversation.ts";
import { editPrice } from "../../../state/navigation.ts";
import { useSettings } from "../../../state/settings.ts";
import { shortModelName } from "../../../ui/models/model-name.ts";
import { formatCost, formatTokens, requestsBehind, spendingOf } from "../context/figures.ts";

/** What an answer used, with the steps that led to it. */
export function UsageNote({ message }: { message: Message }): ReactNode {
  const { role, model, usage } = message;
  const requests = useConversation(
    useShallow(({ transcript }) => (role === "note" ? [message] : requestsBehind(transcript?.messages ?? [], message))),
  );
  const mayLackSteps = useConversation(
    ({ transcript }) => transcript?.hasEarlier && role !== "note" && transcript.messages[0] === requests[0],
  );
  const hasOwnPrice = useSettings(({ prices }) => model !== null && Object.hasOwn(prices, model));
  const spent = spendingOf(requests);
  const figures =
    spent.input + spent.output === 0
      ? ["tokens and cost unknown"]
      : [formatTokens(spent), formatCost(spent) ?? "cost unknown"];
  const scope = mayLackSteps
    ? `last ${requests.length} of its requests`
    : requests.length > 1 && `${requests.length} requests`;
  const text = [model && shortModelName(model), ...figures, scope].filter(Boolean).join(" · ");
  return (
    <span className="row hint answer-usage">
      <span className="truncate" title={text}>
        {text}
      </span>
      {model && usage && typeof usage.cost !== "number" && !hasOwnPrice && (
        <button type="button" className="link set-price" onClick={() => editPrice(model)}>
          Set a price
        </button>
      )}
    </span>
  );
}
