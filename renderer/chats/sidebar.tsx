import "./sidebar.css";
import {
  CircleAlert,
  DoorOpen,
  Inbox,
  Plug,
  ScrollText,
  Search,
  Settings2,
  ShieldCheck,
  SquarePen,
} from "lucide-react";
import type { ReactNode } from "react";
import { openChat, showView, useNavigation } from "../app/navigation.ts";
import { InboxMark } from "../inbox/inbox-mark.tsx";
import { RulesMark } from "../rules/rules-mark.tsx";
import { setSearching } from "../search/store.ts";
import { isDown, useServers } from "../servers/store.ts";
import { useSettings } from "../settings/store.ts";
import { plural } from "../ui/format.ts";
import { StatusMark } from "../ui/states.tsx";
import { ChatList } from "./chat-list.tsx";

function ServersMark(): ReactNode {
  const { servers, problem } = useServers();
  const down = servers.filter(isDown).length;
  if (problem) return <StatusMark tone="danger" icon={CircleAlert} label="servers.json has a problem" />;
  if (down > 0) return <StatusMark tone="danger" icon={CircleAlert} label={`${plural(down, "server")} down`} />;
  if (servers.some(({ state }) => state.status === "connecting")) {
    return <StatusMark tone="neutral" label="Connecting" />;
  }
  const ready = servers.filter(({ state }) => state.status === "ready").length;
  return ready > 0 && <span className="hint">{ready} ready</span>;
}

export function Sidebar(): ReactNode {
  const view = useNavigation((state) => state.view);
  const hasSettingsProblem = useSettings((state) => state.problem !== null);
  return (
    <nav className="sidebar" aria-label="Foyer">
      <div className="sidebar-brand row">
        <span className="sidebar-logo">
          <DoorOpen />
        </span>
        Foyer
      </div>
      <button type="button" className="nav-item" onClick={() => openChat(null)}>
        <SquarePen />
        New chat
      </button>
      <button type="button" className="nav-item" onClick={() => setSearching(true)}>
        <Search />
        Search chats
      </button>
      <button type="button" className="nav-item" aria-current={view === "inbox"} onClick={() => showView("inbox")}>
        <Inbox />
        <span className="sidebar-label">Inbox</span>
        <InboxMark />
      </button>
      <ChatList />
      <button type="button" className="nav-item" aria-current={view === "servers"} onClick={() => showView("servers")}>
        <Plug />
        <span className="sidebar-label">Servers</span>
        <ServersMark />
      </button>
      <button type="button" className="nav-item" aria-current={view === "rules"} onClick={() => showView("rules")}>
        <ShieldCheck />
        <span className="sidebar-label">Rules</span>
        <RulesMark />
      </button>
      <button type="button" className="nav-item" aria-current={view === "audit"} onClick={() => showView("audit")}>
        <ScrollText />
        Audit
      </button>
      <button
        type="button"
        className="nav-item"
        aria-current={view === "settings"}
        onClick={() => showView("settings")}
      >
        <Settings2 />
        <span className="sidebar-label">Settings</span>
        {hasSettingsProblem && <StatusMark tone="danger" icon={CircleAlert} label="settings.json has a problem" />}
      </button>
    </nav>
  );
}
