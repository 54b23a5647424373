import { PanelLeft } from "lucide-react";
import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useEffect } from "react";
import { useChats } from "../state/chats.ts";
import { useConversation } from "../state/conversation.ts";
import { isWaiting, useInbox } from "../state/inbox.ts";
import { useJobDialog } from "../state/jobs.ts";
import { useDialog, useNavigation, VIEW_TITLES } from "../state/navigation.ts";
import { useProjectDialog } from "../state/projects.ts";
import { useHasStarted } from "../state/started.ts";
import { IconButton } from "../ui/button.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Announcer } from "./announcer.tsx";
import { focusRegion, rescueFocus } from "./regions.ts";
import { closeDrawer, toggleSidebar, useSidebarState } from "./sidebar-state.ts";

const allChats = () => import("../features/settings/all-chats-dialogs.tsx");
const dialogs = {
  diagnostics: onDemand(async () => (await import("../features/settings/diagnostics-dialog.tsx")).DiagnosticsDialog),
  exportAll: onDemand(async () => (await allChats()).ExportAllDialog),
  importFolder: onDemand(async () => (await allChats()).ImportFolderDialog),
  palette: onDemand(async () => (await import("./commands/palette.tsx")).Palette),
  shortcuts: onDemand(async () => (await import("./commands/shortcut-list.tsx")).ShortcutList),
  spelling: onDemand(async () => (await import("./spelling-dialog.tsx")).SpellingDialog),
};

const ProjectDialogs = onDemand(async () => (await import("../features/projects/project-dialogs.tsx")).ProjectDialogs);
const JobDialogs = onDemand(async () => (await import("../features/jobs/job-dialogs.tsx")).JobDialogs);

function WindowTitle(): null {
  const { view, project, job } = useNavigation();
  const chatTitle = useConversation((state) => state.transcript?.chat.title);
  const place = view === "chat" ? chatTitle : (project ?? job ?? VIEW_TITLES[view]);
  useEffect(() => {
    document.title = place ? `${place} – Foyer` : "Foyer";
  }, [place]);
  return null;
}

function SidebarToggle({ isShown }: { isShown: boolean }): ReactNode {
  const hasWaiting = useInbox(({ calls, questions }) => questions.length > 0 || calls.some(isWaiting));
  const isMarked = hasWaiting && !isShown;
  return (
    <header className="sidebar-toggle" data-marked={isMarked}>
      <IconButton
        icon={PanelLeft}
        label={isMarked ? "Sidebar, where something waits" : "Sidebar"}
        aria-expanded={isShown}
        onClick={toggleSidebar}
      />
    </header>
  );
}

/** What surrounds every view: the sidebar's folding, the title, the focus, announcements and the app's own dialogs. */
export function Frame({ children }: { children: ReactNode }): ReactNode {
  const hasStarted = useHasStarted();
  const sidebar = useSidebarState();
  const { view, project, job } = useNavigation();
  const Dialog = useDialog(({ name }) => name && dialogs[name]);
  const projectDialog = useProjectDialog(({ dialog }) => dialog);
  const jobDialog = useJobDialog(({ dialog }) => dialog);
  const placement = useChats(({ totals }) => [...totals].join());

  useEffect(() => useNavigation.subscribe(closeDrawer), []);
  // A change of view, or a chat's move to another project, may have removed the focused element
  useEffect(() => {
    const drawer = sidebar === "over" && document.querySelector<HTMLElement>("nav.sidebar");
    if (drawer) focusRegion(drawer);
    else rescueFocus();
  }, [view, project, job, placement, sidebar]);

  function leaveDrawer({ target }: SyntheticEvent): void {
    if (sidebar === "over" && (target as Element).closest("main")) closeDrawer();
  }

  function handleKey(event: KeyboardEvent): void {
    if (event.key === "Escape" && !event.defaultPrevented) closeDrawer();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the events of the controls within it
    <div
      className="app"
      aria-busy={!hasStarted}
      data-sidebar={sidebar}
      onFocus={leaveDrawer}
      onPointerDown={leaveDrawer}
      onKeyDown={handleKey}
    >
      <SidebarToggle isShown={sidebar !== "folded"} />
      {children}
      <WindowTitle />
      <Announcer />
      <div className="frame-dialog">
        {Dialog && <Dialog />}
        {projectDialog && <ProjectDialogs dialog={projectDialog} />}
        {jobDialog && <JobDialogs dialog={jobDialog} />}
      </div>
    </div>
  );
}
