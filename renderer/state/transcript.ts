import type { Call } from "../../shared/call.ts";
import type { ChatPage, Forks, Message } from "../../shared/chat.ts";
import type { HostEvent } from "../../shared/events.ts";

/** The loaded part of one chat. Whatever an event does not touch keeps its identity, so it is not drawn again. */
export interface Transcript extends Omit<ChatPage, "calls"> {
  calls: Record<string, Call>;
}

type Delta = Extract<HostEvent, { type: "delta" }>;

function byId(calls: Call[]): Record<string, Call> {
  return Object.fromEntries(calls.map((call) => [call.id, call]));
}

function keepIdentity(previous: Transcript | null, messages: Message[]): Message[] {
  const finished = new Map(previous?.messages.filter(({ status }) => status !== "streaming").map((it) => [it.id, it]));
  return messages.map((message) => finished.get(message.id) ?? message);
}

/** Earlier messages that were already loaded stay, as long as the page still follows from them. */
export function withLatestPage(previous: Transcript | null, page: ChatPage): Transcript {
  const overlap = previous?.messages.findIndex(({ id }) => id === page.messages[0]?.id) ?? -1;
  const messages = keepIdentity(previous, page.messages);
  if (!previous || overlap <= 0) return { ...page, messages, calls: byId(page.calls) };
  return {
    ...page,
    messages: [...previous.messages.slice(0, overlap), ...messages],
    calls: { ...previous.calls, ...byId(page.calls) },
    forks: { ...previous.forks, ...page.forks },
    hasEarlier: previous.hasEarlier,
  };
}

export function withEarlierPage(transcript: Transcript, page: ChatPage): Transcript {
  return {
    ...transcript,
    messages: [...page.messages, ...transcript.messages],
    calls: { ...byId(page.calls), ...transcript.calls },
    forks: { ...page.forks, ...transcript.forks },
    hasEarlier: page.hasEarlier,
  };
}

export function withLaterPage(transcript: Transcript, page: ChatPage): Transcript {
  const { hasLater, isOtherBranch } = page;
  return {
    ...withEarlierPage(transcript, page),
    messages: [...transcript.messages, ...page.messages],
    hasEarlier: transcript.hasEarlier,
    hasLater,
    isOtherBranch,
  };
}

function withSibling(forks: Forks, { id, parentId }: Message): Forks {
  const siblings = forks[parentId ?? ""];
  return siblings && !siblings.includes(id) ? { ...forks, [parentId ?? ""]: [...siblings, id] } : forks;
}

function withMessage(transcript: Transcript, message: Message): Transcript {
  const { messages, forks } = transcript;
  const index = messages.findLastIndex(({ id }) => id === message.id);
  if (index >= 0) return { ...transcript, messages: messages.with(index, message) };
  // Any other belongs to a stretch or a branch that is not loaded.
  if (message.parentId !== (messages.at(-1)?.id ?? null)) return transcript;
  return { ...transcript, messages: [...messages, message], forks: withSibling(forks, message) };
}

function withDelta(message: Message, { index, kind, text }: Delta): Message {
  const parts = [...message.parts];
  const part = parts[index];
  parts[index] = part && "text" in part ? { ...part, text: part.text + text } : { type: kind, text };
  return { ...message, parts };
}

function withEvent(transcript: Transcript, event: HostEvent): Transcript {
  const { chat, messages } = transcript;
  switch (event.type) {
    case "chat":
      return event.chat.id === chat.id ? { ...transcript, chat: event.chat } : transcript;
    case "message":
      return event.message.chatId === chat.id ? withMessage(transcript, event.message) : transcript;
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

/** The calls are copied once, since a thousand can change together. */
export function withEvents(transcript: Transcript, events: HostEvent[]): Transcript {
  const calls = events.flatMap((it) => (it.type === "call" && it.call.chatId === transcript.chat.id ? it.call : []));
  const rest = events.reduce(withEvent, transcript);
  return calls.length > 0 ? { ...rest, calls: { ...rest.calls, ...byId(calls) } } : rest;
}
