import { create } from "zustand";

/** The model chosen for a chat that does not exist yet. Null follows the default. */
export const useNewChatModel = create<{ model: string | null }>(() => ({ model: null }));

/** What `chat.send` takes as `model`. A chat that exists already holds its own choice. */
export function modelToSend(chatId: string | null): string | undefined {
  return chatId === null ? (useNewChatModel.getState().model ?? undefined) : undefined;
}
