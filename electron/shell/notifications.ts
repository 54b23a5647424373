import { app, type BrowserWindow, Notification } from "electron";
import type { Call } from "../../shared/call.ts";
import { serverOf } from "../../shared/call.ts";
import { revealHidden } from "../../shared/hidden-characters.ts";
import type { Responses } from "../../shared/ipc.ts";
import type { Api } from "../core/api/api.ts";
import { bringToFront } from "./window.ts";

interface News {
  title: string;
  chatId: string | null;
}

type Inbox = Responses["inbox.get"];

function nameOf(call: Call): string {
  return `${serverOf(call)} · ${call.tool}`;
}

/** By id. A call's arguments and a question's words stay out, because a locked screen may show them. */
function waitingIn({ calls, questions }: Inbox): Map<string, News> {
  const waiting = new Map<string, News>();
  for (const call of calls.filter(({ status }) => status === "awaiting_approval")) {
    waiting.set(call.id, { title: `Approval needed: ${nameOf(call)}`, chatId: call.chatId });
  }
  for (const { id, server, chatId } of questions) waiting.set(id, { title: `Question from ${server}`, chatId });
  return waiting;
}

function endOfTask(call: Call): News {
  const outcome = call.status === "succeeded" ? "Task finished" : "Task did not finish";
  return { title: `${outcome}: ${nameOf(call)}`, chatId: call.chatId };
}

/** What arrives together makes one notification. */
function combine(first: News, others: News[]): News & { body: string } {
  const chatId = others.every((other) => other.chatId === first.chatId) ? first.chatId : null;
  const action = chatId ? "Click to open the chat." : "Click to open the inbox.";
  return { title: first.title, chatId, body: others.length > 0 ? `And ${others.length} more. ${action}` : action };
}

/** Keeps the app's badge, and tells a person who is elsewhere that something waits or a task has ended. */
export function notifyInBackground(api: Api, window: BrowserWindow): void {
  const atLaunch = api.calls.inbox();
  let waiting = waitingIn(atLaunch);
  const tasks = new Set(atLaunch.calls.filter(({ status }) => status === "in_task").map(({ id }) => id));
  let ended: News[] = [];
  let isUpdateDue = false;
  // A notification that is collected as garbage no longer reports clicks.
  const shown = new Set<Notification>();

  function notify([first, ...others]: News[]): void {
    if (!first || window.isFocused() || !Notification.isSupported()) return;
    const { title, body, chatId } = combine(first, others);
    const notification = new Notification({ title: revealHidden(title), body });
    notification.on("click", () => {
      bringToFront(window);
      api.events.emit({ type: "show", chatId });
    });
    shown.add(notification);
    notification.show();
  }

  function update(): void {
    isUpdateDue = false;
    // The store closes with the window.
    if (window.isDestroyed()) return;
    const before = waiting;
    waiting = waitingIn(api.calls.inbox());
    if (waiting.size !== before.size) app.setBadgeCount(waiting.size);
    notify([...[...waiting].flatMap(([id, news]) => (before.has(id) ? [] : news)), ...ended]);
    ended = [];
  }

  app.setBadgeCount(waiting.size);
  window.on("focus", () => {
    for (const notification of shown) notification.close();
    shown.clear();
  });
  api.events.subscribe((event) => {
    if (event.type === "call") {
      const { call } = event;
      if (call.status === "in_task") tasks.add(call.id);
      else if (call.finishedAt !== null && tasks.delete(call.id)) ended.push(endOfTask(call));
    }
    if (isUpdateDue || !["call", "questions", "changed_elsewhere"].includes(event.type)) return;
    isUpdateDue = true;
    setImmediate(update);
  });
}
