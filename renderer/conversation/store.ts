import { create } from "zustand";
import { messageOf } from "../../shared/errors.ts";
import { changedElsewhere, createMirror, type Mirror } from "../bridge/mirror.ts";
import { request } from "../bridge/request.ts";
import { useNewChatModel } from "../models/new-chat-model.ts";
import { type Transcript, withEarlierPage, withEvent, withLatestPage } from "./transcript.ts";

interface Conversation {
  /** Null in a new chat. */
  chatId: string | null;
  transcript: Transcript | null;
  error: string | null;
}

export const useConversation = create<Conversation>(() => ({ chatId: null, transcript: null, error: null }));

let mirror: Mirror | undefined;

export function reloadConversation(): void {
  mirror?.load().catch((error) => useConversation.setState({ error: messageOf(error) }));
}

export function showConversation(chatId: string | null): void {
  if (chatId === useConversation.getState().chatId) return;
  mirror?.stop();
  mirror = undefined;
  useConversation.setState({ chatId, transcript: null, error: null });
  if (chatId === null) return;
  useNewChatModel.setState({ model: null });

  mirror = createMirror({
    fetch: () => request("chat.page", { chatId }),
    adopt(page) {
      useConversation.setState(({ transcript }) => ({ transcript: withLatestPage(transcript, page), error: null }));
    },
    apply(events) {
      useConversation.setState(({ transcript }) => ({
        transcript: transcript && events.reduce(withEvent, transcript),
      }));
      if (changedElsewhere(events)) reloadConversation();
    },
  });
  reloadConversation();
}

export async function loadEarlierMessages(): Promise<void> {
  const first = useConversation.getState().transcript?.messages[0];
  if (!first) return;
  const page = await request("chat.page", { chatId: first.chatId, before: first.id });
  const { transcript } = useConversation.getState();
  if (transcript?.messages[0]?.id === first.id) {
    useConversation.setState({ transcript: withEarlierPage(transcript, page) });
  }
}
