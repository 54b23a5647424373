import type { ReactNode } from "react";
import { ApprovalDock, QuestionDock } from "../features/approvals/docks.tsx";
import { GrantsButton } from "../features/approvals/grants/grants-button.tsx";
import { ChatView } from "../features/chat/chat-view.tsx";
import { ChatOverlays, UndoNotices } from "../features/chat/list/chat-overlays.tsx";
import { WorkspaceSuggestions } from "../features/chat/welcome.tsx";
import { useConversation } from "../state/conversation.ts";
import { useNavigation } from "../state/navigation.ts";
import { useProductionServers } from "../state/servers.ts";
import { useHasStarted } from "../state/started.ts";
import { useTrust } from "../state/trust.ts";
import { ErrorBoundary } from "../ui/error-boundary.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { ProductionContext } from "../ui/server-name.tsx";
import { type Slots, SlotsContext } from "../ui/slots.ts";
import { Toasts } from "../ui/toasts.tsx";
import { Frame } from "./frame.tsx";
import { Sidebar } from "./sidebar.tsx";

const FirstRun = onDemand(async () => (await import("../features/settings/first-run/first-run.tsx")).FirstRun);

const slots: Slots = {
  AppPanel: onDemand(async () => (await import("../features/apps/app-panel.tsx")).AppPanel),
  SandboxButton: onDemand(async () => (await import("../features/servers/sandbox-button.tsx")).SandboxButton),
  LinkActions: onDemand(async () => (await import("../features/chat/resources/link-actions.tsx")).LinkActions),
};

const RunNotice = onDemand(async () => (await import("../features/jobs/run-notice.tsx")).RunNotice);
const RehearsalReport = onDemand(async () => (await import("../features/jobs/rehearsal-report.tsx")).RehearsalReport);

function Chat(): ReactNode {
  const chatId = useConversation((state) => state.chatId);
  const run = useConversation(({ transcript }) => (transcript?.chat.job ? transcript.chat : undefined));
  const isRehearsed = run?.job?.trigger === "rehearsal" && run.status !== "running" && run.status !== "needs_approval";
  return (
    <ChatView
      banner={run?.job && <RunNotice job={run.job} project={run.project} />}
      firstRun={
        <FirstRun>
          <WorkspaceSuggestions />
        </FirstRun>
      }
      grants={chatId && <GrantsButton key={chatId} chatId={chatId} />}
      waiting={
        <>
          {isRehearsed && <RehearsalReport key={chatId} chat={run} />}
          <QuestionDock chatId={chatId} />
          {chatId && <ApprovalDock chatId={chatId} />}
        </>
      }
    />
  );
}

const ProjectsView = onDemand(async () => (await import("../features/projects/projects-view.tsx")).ProjectsView);
const ProjectRules = onDemand(async () => (await import("../features/rules/project-rules.tsx")).ProjectRules);
const HeldChanges = onDemand(async () => (await import("../features/rules/held-changes.tsx")).HeldChanges);

function Projects(): ReactNode {
  const isHeld = useTrust(({ changes }) => changes.some(({ kind }) => kind === "projects"));
  return <ProjectsView held={isHeld && <HeldChanges kind="projects" />} Rules={ProjectRules} />;
}

const JobsView = onDemand(async () => (await import("../features/jobs/jobs-view.tsx")).JobsView);
const JobRules = onDemand(async () => (await import("../features/rules/job-rules.tsx")).JobRules);

function Jobs(): ReactNode {
  const isHeld = useTrust(({ changes }) => changes.some(({ kind }) => kind === "jobs"));
  return <JobsView held={isHeld && <HeldChanges kind="jobs" />} Rules={JobRules} />;
}

const views = {
  chat: Chat,
  inbox: onDemand(async () => (await import("../features/approvals/inbox/inbox-view.tsx")).InboxView),
  projects: Projects,
  jobs: Jobs,
  servers: onDemand(async () => (await import("../features/servers/servers-view.tsx")).ServersView),
  skills: onDemand(async () => (await import("../features/skills/skills-view.tsx")).SkillsView),
  rules: onDemand(async () => (await import("../features/rules/rules-view.tsx")).RulesView),
  audit: onDemand(async () => (await import("../features/approvals/audit/audit-view.tsx")).AuditView),
  settings: onDemand(async () => (await import("../features/settings/settings-view.tsx")).SettingsView),
};

export function App(): ReactNode {
  const view = useNavigation((state) => state.view);
  const CurrentView = views[view];
  const hasStarted = useHasStarted();
  const production = useProductionServers();

  return (
    <SlotsContext value={slots}>
      <ProductionContext value={production}>
        <Frame>
          {hasStarted ? <Sidebar /> : <div className="sidebar" />}
          <main className="view">
            <ErrorBoundary key={view}>
              <CurrentView />
            </ErrorBoundary>
            <Toasts>
              <UndoNotices />
            </Toasts>
            {view !== "chat" && (
              <div className="dock view-dock">
                <QuestionDock chatId={null} />
                <ApprovalDock chatId={null} />
              </div>
            )}
          </main>
          <ChatOverlays />
        </Frame>
      </ProductionContext>
    </SlotsContext>
  );
}
