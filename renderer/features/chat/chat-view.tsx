import type { ReactNode } from "react";
import { useConversation } from "../../state/conversation.ts";
import { useNewChatModel } from "../../state/new-chat-model.ts";
import { useSettings } from "../../state/settings.ts";
import { onDemand } from "../../ui/on-demand.tsx";
import { ApprovalDock } from "../approvals/approval-dock.tsx";
import { QuestionDock } from "../approvals/questions/question-dock.tsx";
import { OtherBranchNotice } from "./branches/branch-notices.tsx";
import { ChatHeader } from "./chat-header.tsx";
import { Composer } from "./composer/composer.tsx";
import { Log } from "./messages/log.tsx";
import { useSearch } from "./search/store.ts";

const FindBar = onDemand(async () => (await import("./search/find-bar.tsx")).FindBar);
const FirstRun = onDemand(async () => (await import("../settings/first-run/first-run.tsx")).FirstRun);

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
