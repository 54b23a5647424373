import "./conversation.css";
import type { ReactNode } from "react";
import { ApprovalDock } from "../approval/approval-dock.tsx";
import { OtherBranchNotice } from "../branches/branch-notices.tsx";
import { Composer } from "../composer/composer.tsx";
import { useNewChatModel } from "../models/new-chat-model.ts";
import { QuestionDock } from "../questions/question-dock.tsx";
import { useSearch } from "../search/store.ts";
import { useSettings } from "../settings/store.ts";
import { onDemand } from "../ui/on-demand.tsx";
import { ChatHeader } from "./chat-header.tsx";
import { Log } from "./log.tsx";
import { useConversation } from "./store.ts";

const FindBar = onDemand(async () => (await import("../search/find-bar.tsx")).FindBar);
const FirstRun = onDemand(async () => (await import("../first-run/first-run.tsx")).FirstRun);

export function ChatView(): ReactNode {
  const chatId = useConversation((state) => state.chatId);
  const isFinding = useSearch((state) => state.findRequests > 0);
  const hasDefault = useSettings((state) => state.model !== null);
  const hasChoice = useNewChatModel((state) => state.model !== null);
  return (
    <>
      <ChatHeader />
      {chatId && isFinding && <FindBar chatId={chatId} />}
      {chatId === null && !hasDefault && !hasChoice ? <FirstRun /> : <Log key={chatId} />}
      <div className="dock column">
        <OtherBranchNotice />
        <QuestionDock chatId={chatId} />
        {chatId && <ApprovalDock chatId={chatId} />}
        <Composer />
      </div>
    </>
  );
}
