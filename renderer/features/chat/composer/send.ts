import { requestFor } from "../../../../shared/drafts.ts";
import { messageOf } from "../../../../shared/errors.ts";
import { request } from "../../../bridge/request.ts";
import { modelToSend, showConversation, useConversation } from "../../../state/conversation.ts";
import { canSend, draftOf, EMPTY, updateDraft } from "../../../state/drafts.ts";
import { reportFailure } from "../../../ui/toasts.tsx";
import { saveDrafts } from "./saving.ts";

/** The draft stays until the core has stored the message, so a failure loses nothing. */
export async function sendDraft(chatId: string | null): Promise<void> {
  const sent = draftOf(chatId);
  if (!canSend(sent)) return;
  updateDraft(chatId, () => ({ isSending: true, error: null }));
  try {
    const chat = await request("chat.send", {
      chatId,
      ...requestFor(sent),
      model: modelToSend(chatId),
      ...(chatId === null && {
        project: sent.project ?? undefined,
        switchedOff: sent.switchedOff,
        spendingCap: sent.spendingCap,
      }),
    });

    // Whatever was added while the message was on its way starts the next one.
    const current = draftOf(chatId);
    if (chatId === null) updateDraft(null, ({ reading }) => ({ ...EMPTY, reading }));
    updateDraft(chat.id, () => ({
      text: current.text.startsWith(sent.text) ? current.text.slice(sent.text.length) : current.text,
      inserted: current.text === sent.text ? "" : current.inserted,
      prompt: current.prompt === sent.prompt ? null : current.prompt,
      attachments: current.attachments.filter((resource) => !sent.attachments.includes(resource)),
      files: current.files.filter((file) => !sent.files.includes(file)),
      fromViews: current.fromViews.filter((context) => !sent.fromViews.includes(context)),
      isSending: false,
    }));
    saveDrafts();
    if (chatId === null && useConversation.getState().chatId === null) {
      showConversation(chat.id);
      request("chat.remember", { chatId: chat.id }).catch(reportFailure);
    }
  } catch (error) {
    updateDraft(chatId, () => ({ isSending: false, error: messageOf(error) }));
  }
}
