import type { StoredMessage } from "../store/messages.ts";
import type { Store } from "../store/store.ts";
import { compactionIn, type Weight } from "./compaction.ts";
import { type History, type Target, toModelMessages } from "./history.ts";
import { messageTokens, sum } from "./tokens.ts";

function withResults({ calls, contents }: Store, branch: StoredMessage[]): History {
  const made = calls.ofMessages(branch.map(({ id }) => id));
  const attached = branch.flatMap(({ parts }) =>
    parts.flatMap((part) => (part.type === "attachment" ? [part.content.id] : [])),
  );
  const excerpts = contents.excerpts([...attached, ...made.flatMap(({ result }) => result?.id ?? [])]);
  return { messages: branch, calls: made, excerpts };
}

/**
 * The part of a chat's branch that its model is still sent. What a summary stands for is not even read.
 * `known` is what the step before was sent. Finished calls never change, so only that step's answer is new.
 */
export function loadHistory(store: Store, chatId: string, known?: History): History {
  const head = known && store.messages.head(chatId);
  if (!known || head?.role !== "assistant" || head.parentId !== known.messages.at(-1)?.id)
    return withResults(store, store.messages.sinceSummary(chatId));
  const { calls, excerpts } = withResults(store, [head]);
  return {
    messages: [...known.messages, head],
    calls: [...known.calls, ...calls],
    excerpts: new Map([...known.excerpts, ...excerpts]),
  };
}

/**
 * How many times the estimate the provider's own count is, going by the last answer that was made under the same
 * prefix with no compaction since. Never below 1, since some servers count only what was not cached.
 */
export function countFactor({ messages }: History, { prefixId }: Target): number {
  const last = messages.findLast((message) => message.usage || compactionIn(message));
  const isComparable = last?.role === "assistant" && last.prefixId === prefixId && last.usage?.estimate;
  return isComparable ? Math.max(1, (last.usage?.input ?? 0) / (last.usage?.estimate ?? 1)) : 1;
}

export function weighMessages(history: History, target: Target): Weight[] {
  const { messages, excerpts } = history;
  const callsOf = Map.groupBy(history.calls, ({ messageId }) => messageId);
  const clearedThrough = messages.map(compactionIn).findLast(Boolean)?.clearedThrough;
  const clearedCount = messages.findIndex(({ id }) => id === clearedThrough) + 1;
  return messages.map((message, index) => {
    if (compactionIn(message)) return { now: 0, cleared: 0 };
    const alone = { messages: [message], calls: callsOf.get(message.id) ?? [], excerpts };
    const weigh = (count: number): number => sum(toModelMessages(alone, target, count).map(messageTokens));
    const cleared = weigh(1);
    return { now: index < clearedCount ? cleared : weigh(0), cleared };
  });
}
