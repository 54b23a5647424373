import { useEffect, useMemo } from "react";
import { create } from "zustand";
import { loadEarlierMessages, useConversation } from "../../../state/conversation.ts";
import { useLinkedCall } from "../../../state/linked-call.ts";
import type { Transcript } from "../../../state/transcript.ts";
import { reportFailure } from "../../../ui/toasts.tsx";
import { useSearch } from "../search/store.ts";
import { type Fold, type Folding, findFolds, isBlank, type Member } from "./folds.ts";

const FEWEST_IN_SIGHT = 12;
const MOST_LOADED_UNASKED = 210;
const UNTOUCHED: Folding = { kept: new Set(), shown: new Map() };

const useFolding = create<Folding>(() => UNTOUCHED);

useConversation.subscribe((now, before) => now.chatId !== before.chatId && useFolding.setState(UNTOUCHED));

/** A line that the person has turned to is not folded away from under them. */
export function keepUnfolded(key: string): void {
  const { kept } = useFolding.getState();
  if (!kept.has(key)) useFolding.setState({ kept: new Set(kept).add(key) });
}

export function showLines({ keys }: Fold, count: number): void {
  useFolding.setState(({ shown }) => ({ shown: new Map([...shown, ...keys.map((key) => [key, count] as const)]) }));
}

/** A page of steps can fold into one line, which would leave the log empty and the question out of sight. */
function useEnoughMessages(transcript: Transcript, members: Map<string, Member[]>): void {
  const { messages, hasEarlier } = transcript;
  const isShort =
    hasEarlier &&
    members.size > 0 &&
    messages.length - members.size < FEWEST_IN_SIGHT &&
    messages.length < MOST_LOADED_UNASKED &&
    messages.filter(({ id, parts }) => parts.some((part, at) => !isBlank(part) && !members.get(id)?.[at]?.index))
      .length < FEWEST_IN_SIGHT;
  const firstId = messages[0]?.id;
  useEffect(() => {
    if (isShort && firstId) loadEarlierMessages().catch(reportFailure);
  }, [isShort, firstId]);
}

/** A call that a search or a link leads to stands outside its fold. */
export function useFolds(transcript: Transcript): Map<string, Member[]> {
  const { kept, shown } = useFolding();
  const foundId = useSearch(({ match }) => match?.contentId);
  const linkedId = useLinkedCall(({ callId }) => callId);
  const { chat, messages, calls, forks, hasLater } = transcript;
  // More words in a part that has some change no fold, so streaming costs nothing here.
  const last = messages.at(-1);
  const shape = [messages.length, last?.id, last?.status, last?.parts.map(isBlank), chat.status, hasLater].join();
  const members = useMemo(() => {
    const found = foundId ? Object.values(calls).find(({ result }) => result?.id === foundId) : undefined;
    return findFolds(transcript, { kept: new Set([...kept, found?.id ?? "", linkedId ?? ""]), shown });
  }, [shape, calls, forks, kept, shown, foundId, linkedId]);
  useEnoughMessages(transcript, members);
  return members;
}
