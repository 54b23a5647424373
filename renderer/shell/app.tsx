import type { ReactNode } from "react";
import { ApprovalDock } from "../features/approvals/approval-dock.tsx";
import { QuestionDock } from "../features/approvals/questions/question-dock.tsx";
import { ChatView } from "../features/chat/chat-view.tsx";
import { ChatOverlays } from "../features/chat/list/chat-overlays.tsx";
import { useNavigation } from "../state/navigation.ts";
import { ErrorBoundary } from "../ui/error-boundary.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Toasts } from "../ui/toasts.tsx";
import { Frame } from "./frame.tsx";
import { Sidebar } from "./sidebar.tsx";

const views = {
  chat: ChatView,
  inbox: onDemand(async () => (await import("../features/approvals/inbox/inbox-view.tsx")).InboxView),
  servers: onDemand(async () => (await import("../features/servers/servers-view.tsx")).ServersView),
  rules: onDemand(async () => (await import("../features/rules/rules-view.tsx")).RulesView),
  audit: onDemand(async () => (await import("../features/approvals/audit/audit-view.tsx")).AuditView),
  settings: onDemand(async () => (await import("../features/settings/settings-view.tsx")).SettingsView),
};

export function App(): ReactNode {
  const view = useNavigation((state) => state.view);
  const CurrentView = views[view];

  return (
    <Frame>
      <Sidebar />
      <main className="view">
        <ErrorBoundary key={view}>
          <CurrentView />
        </ErrorBoundary>
        {view !== "chat" && (
          <div className="dock view-dock">
            <QuestionDock chatId={null} />
            <ApprovalDock chatId={null} />
          </div>
        )}
      </main>
      <ChatOverlays />
      <Toasts />
    </Frame>
  );
}
