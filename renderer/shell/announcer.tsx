import { type ReactNode, useEffect, useState } from "react";
import type { Chat, TurnStatus } from "../../shared/chat.ts";
import type { Question } from "../../shared/question.ts";
import { onEvents } from "../bridge/events.ts";
import { titleOf } from "../features/approvals/questions/wording.tsx";
import { shownChat } from "../state/navigation.ts";
import { shortcutLabel, WAITING_SHORTCUT } from "../ui/keyboard.ts";

const ENDINGS: Record<Exclude<TurnStatus, "running">, string> = {
  done: "The answer is complete",
  stopped: "The answer was stopped",
  failed: "The answer failed",
  step_limit: "The answer paused at the step limit",
  needs_approval: "A call waits for approval",
};

const WAY = `Press ${shortcutLabel(WAITING_SHORTCUT)} to go there.`;

function isElsewhere({ chatId }: Question): boolean {
  return chatId !== null && chatId !== shownChat()?.id;
}

function newsOf({ id, title, status }: Chat): string | null {
  if (status === "running") return null;
  // The dock speaks for the calls that it shows.
  if (id === shownChat()?.id) return status === "needs_approval" ? null : `${ENDINGS[status]}.`;
  const way = status === "needs_approval" ? ` ${WAY}` : "";
  return `${ENDINGS[status]} in “${title}”.${way}`;
}

/** Tells a screen reader how each turn ends. The conversation itself is silent while it streams. */
export function Announcer(): ReactNode {
  const [news, setNews] = useState({ seq: 0, text: "" });
  useEffect(() => {
    const running = new Set<string>();
    let asked: Question[] = [];
    return onEvents((events) => {
      for (const event of events) {
        if (event.type === "questions") {
          const question = event.questions.find((it) => isElsewhere(it) && !asked.some(({ id }) => id === it.id));
          if (question) setNews({ seq: event.seq, text: `${titleOf(question)} waits in another chat. ${WAY}` });
          asked = event.questions;
        }
        if (event.type !== "chat") continue;
        if (event.chat.status === "running") running.add(event.chat.id);
        else if (running.delete(event.chat.id)) setNews({ seq: event.seq, text: newsOf(event.chat) ?? "" });
      }
    });
  }, []);
  return (
    <div className="visually-hidden announcer" aria-live="polite">
      {/* A new element, so that the same words are spoken again. */}
      <p key={news.seq}>{news.text}</p>
    </div>
  );
}
