import { create } from "zustand";
import type { Call } from "../../shared/call.ts";
import { messageOf } from "../../shared/errors.ts";
import type { HostEvent } from "../../shared/events.ts";
import type { Question } from "../../shared/question.ts";
import { changedElsewhere, createMirror, type Mirror } from "../bridge/mirror.ts";
import { request } from "../bridge/request.ts";

interface Inbox {
  /** Those that wait for approval or run as a task, oldest first. */
  calls: Call[];
  questions: Question[];
  /** By chat id, for chats that may be too old to be in the sidebar. */
  titles: Record<string, string>;
  isLoaded: boolean;
  error: string | null;
}

export const useInbox = create<Inbox>(() => ({ calls: [], questions: [], titles: {}, isLoaded: false, error: null }));

export function isWaiting({ status }: Call): boolean {
  return status === "awaiting_approval";
}

export function isTask({ status }: Call): boolean {
  return status === "in_task";
}

export function useHasQuestion(chatId: string): boolean {
  return useInbox(({ questions }) => questions.some((question) => question.chatId === chatId));
}

function withEvent(inbox: Inbox, event: HostEvent): Inbox {
  if (event.type === "questions") return { ...inbox, questions: event.questions };
  if (event.type !== "call") return inbox;
  const { call } = event;
  const index = inbox.calls.findIndex(({ id }) => id === call.id);
  if (!isWaiting(call) && !isTask(call))
    return index < 0 ? inbox : { ...inbox, calls: inbox.calls.toSpliced(index, 1) };
  // In place, because calls that were made together share their time, and their cards must not change order.
  if (index >= 0) return { ...inbox, calls: inbox.calls.with(index, call) };
  return { ...inbox, calls: [...inbox.calls, call].sort((a, b) => a.createdAt - b.createdAt) };
}

let mirror: Mirror | undefined;

export function reloadInbox(): void {
  mirror?.load().catch((error) => useInbox.setState({ error: messageOf(error) }));
}

export function followInbox(): void {
  mirror = createMirror({
    fetch: () => request("inbox.get", {}),
    adopt({ calls, questions, chats }) {
      const titles = Object.fromEntries(chats.map(({ id, title }) => [id, title]));
      useInbox.setState({ calls, questions, titles, isLoaded: true, error: null });
    },
    apply(events) {
      useInbox.setState((inbox) => events.reduce(withEvent, inbox));
      if (changedElsewhere(events)) reloadInbox();
    },
  });
  reloadInbox();
}
