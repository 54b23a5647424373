import "./app.css";
import type { ReactNode } from "react";
import { ApprovalDock } from "../approval/approval-dock.tsx";
import { ChatOverlays } from "../chats/chat-overlays.tsx";
import { Sidebar } from "../chats/sidebar.tsx";
import { ChatView } from "../conversation/chat-view.tsx";
import { Frame } from "../desktop/frame.tsx";
import { QuestionDock } from "../questions/question-dock.tsx";
import { ErrorBoundary } from "../ui/error-boundary.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Toasts } from "../ui/toasts.tsx";
import { useNavigation } from "./navigation.ts";

const views = {
  chat: ChatView,
  inbox: onDemand(async () => (await import("../inbox/inbox-view.tsx")).InboxView),
  servers: onDemand(async () => (await import("../servers/servers-view.tsx")).ServersView),
  rules: onDemand(async () => (await import("../rules/rules-view.tsx")).RulesView),
  audit: onDemand(async () => (await import("../audit/audit-view.tsx")).AuditView),
  settings: onDemand(async () => (await import("../settings/settings-view.tsx")).SettingsView),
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
