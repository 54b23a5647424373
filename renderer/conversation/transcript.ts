import type { Call } from "../../shared/call.ts";
import type { Chat, ChatPage, Message } from "../../shared/chat.ts";
import type { HostEvent } from "../../shared/events.ts";

/** The loaded part of one chat. Whatever an event does not touch keeps its identity, so it is not drawn again. */
export interface Transcript {
  chat: Chat;
  messages: Message[];
  calls: Record<string, Call>;
  hasEarlier: boolean;
}

type Delta = Extract<HostEvent, { type: "delta" }>;

function byId(calls: Call[]): Record<string, Call> {
  return Object.fromEntries(calls.map((call) => [call.id, call]));
}

/** Earlier messages that were already loaded stay, as long as the page still follows from them. */
export function withLatestPage(previous: Transcript | null, page: ChatPage): Transcript {
  const overlap = previous?.messages.findIndex(({ id }) => id === page.messages[0]?.id) ?? -1;
  if (!previous || overlap <= 0) return { ...page, calls: byId(page.calls) };
  return {
    chat: page.chat,
    messages: [...previous.messages.slice(0, overlap), ...page.messages],
    calls: { ...previous.calls, ...byId(page.calls) },
    hasEarlier: previous.hasEarlier,
  };
}

export function withEarlierPage(transcript: Transcript, page: ChatPage): Transcript {
  return {
    chat: transcript.chat,
    messages: [...page.messages, ...transcript.messages],
    calls: { ...byId(page.calls), ...transcript.calls },
    hasEarlier: page.hasEarlier,
  };
}

function withDelta(message: Message, { index, kind, text }: Delta): Message {
  const parts = [...message.parts];
  const part = parts[index];
  parts[index] = part && "text" in part ? { ...part, text: part.text + text } : { type: kind, text };
  return { ...message, parts };
}

export function withEvent(transcript: Transcript, event: HostEvent): Transcript {
  const { chat, messages, calls } = transcript;
  switch (event.type) {
    case "chat":
      return event.chat.id === chat.id ? { ...transcript, chat: event.chat } : transcript;
    case "call":
      if (event.call.chatId !== chat.id) return transcript;
      return { ...transcript, calls: { ...calls, [event.call.id]: event.call } };
    case "message": {
      const { message } = event;
      if (message.chatId !== chat.id) return transcript;
      const index = messages.findLastIndex(({ id }) => id === message.id);
      return { ...transcript, messages: index < 0 ? [...messages, message] : messages.with(index, message) };
    }
    case "delta": {
      if (event.chatId !== chat.id) return transcript;
      const index = messages.findLastIndex(({ id }) => id === event.messageId);
      const message = messages[index];
      return message ? { ...transcript, messages: messages.with(index, withDelta(message, event)) } : transcript;
    }
    default:
      return transcript;
  }
}
