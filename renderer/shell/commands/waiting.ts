import { isWaiting, useInbox } from "../../state/inbox.ts";
import { openChat, showView } from "../../state/navigation.ts";
import { focusNextWaiting, WAITING } from "../regions.ts";

export function firstWaiting(): { chatId: string | null } | undefined {
  const { calls, questions } = useInbox.getState();
  return calls.find(isWaiting) ?? questions[0];
}

/** A chat loads before its dock appears. Any key or click meanwhile shows that the person has moved on. */
function focusOnceDocked(): void {
  const observer = new MutationObserver(() => {
    if (!document.querySelector(WAITING)) return;
    observer.disconnect();
    focusNextWaiting();
  });
  observer.observe(document.body, { childList: true, subtree: true });
  for (const type of ["keydown", "pointerdown"]) {
    window.addEventListener(type, () => observer.disconnect(), { once: true, capture: true });
  }
}

export function goToWaiting(): void {
  const chatId = firstWaiting()?.chatId;
  if (document.querySelector(WAITING)) focusNextWaiting();
  else if (!chatId) showView("inbox");
  else {
    openChat(chatId);
    focusOnceDocked();
  }
}
