import { create } from "zustand";
import { messageOf } from "../../shared/errors.ts";
import type { HostEvent } from "../../shared/events.ts";
import { changedElsewhere, createMirror, type Mirror } from "../bridge/mirror.ts";
import { request } from "../bridge/request.ts";
import { type Transcript, withEarlierPage, withEvents, withLaterPage, withLatestPage } from "./transcript.ts";

interface Conversation {
  /** Null in a new chat. */
  chatId: string | null;
  transcript: Transcript | null;
  error: string | null;
  /** Grows whenever the view should go to the end and follow it. */
  returnsToEnd: number;
  /** Grows whenever the branch's finished text changes. */
  revision: number;
}

export const useConversation = create<Conversation>(() => ({
  chatId: null,
  transcript: null,
  error: null,
  returnsToEnd: 0,
  revision: 0,
}));

/** The model chosen for a chat that does not exist yet. Null follows the default. */
export const useNewChatModel = create<{ model: string | null }>(() => ({ model: null }));

/** What `chat.send` takes as `model`. A chat that exists already holds its own choice. */
export function modelToSend(chatId: string | null): string | undefined {
  return chatId === null ? (useNewChatModel.getState().model ?? undefined) : undefined;
}

let mirror: Mirror | undefined;
/** The message that the loaded stretch is taken around, when that is not the chat's end. */
let around: string | undefined;

export function reloadConversation(): void {
  mirror?.load().catch((error) => useConversation.setState({ error: messageOf(error) }));
}

export function showAround(messageId: string): void {
  around = messageId;
  reloadConversation();
}

export function showLatest(): void {
  around = undefined;
  reloadConversation();
  useConversation.setState(({ returnsToEnd }) => ({ returnsToEnd: returnsToEnd + 1 }));
}

function respondTo(events: HostEvent[], chatId: string): void {
  const messages = events.flatMap((it) => (it.type === "message" && it.message.chatId === chatId ? [it.message] : []));
  const hasMoved = changedElsewhere(events) || events.some((it) => it.type === "branch" && it.chatId === chatId);
  const isSent = messages.some(({ role }) => role === "user");
  const isRevised = hasMoved || messages.some(({ status }) => status !== "streaming");
  if (isSent) around = undefined;
  const { transcript, returnsToEnd, revision } = useConversation.getState();
  if (hasMoved || (isSent && (transcript?.hasLater || transcript?.isOtherBranch))) reloadConversation();
  if (isRevised) useConversation.setState({ returnsToEnd: returnsToEnd + Number(isSent), revision: revision + 1 });
  if (events.some((it) => it.type === "chat_deleted" && it.chatId === chatId)) showConversation(null);
}

export function showConversation(chatId: string | null): void {
  if (chatId === useConversation.getState().chatId) return;
  mirror?.stop();
  mirror = undefined;
  around = undefined;
  useConversation.setState({ chatId, transcript: null, error: null });
  if (chatId === null) return;
  useNewChatModel.setState({ model: null });

  mirror = createMirror({
    fetch: () => request("chat.page", { chatId, around }),
    adopt(page) {
      if (!page.hasLater && !page.isOtherBranch) around = undefined;
      useConversation.setState(({ transcript }) => ({ transcript: withLatestPage(transcript, page), error: null }));
    },
    apply(events) {
      useConversation.setState(({ transcript }) => ({
        transcript: transcript && withEvents(transcript, events),
      }));
      respondTo(events, chatId);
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

export async function loadLaterMessages(): Promise<void> {
  const last = useConversation.getState().transcript?.messages.at(-1);
  if (!last) return;
  const page = await request("chat.page", { chatId: last.chatId, after: last.id });
  const { transcript } = useConversation.getState();
  if (transcript?.messages.at(-1)?.id !== last.id) return;
  useConversation.setState({ transcript: withLaterPage(transcript, page) });
  around = page.hasLater || page.isOtherBranch ? page.messages.at(-1)?.id : undefined;
  // An answer may be streaming at the end, and only a snapshot lines up with its events.
  if (!around) reloadConversation();
}
