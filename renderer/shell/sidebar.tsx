import {
  CircleAlert,
  DoorOpen,
  Inbox,
  type LucideIcon,
  Plug,
  ScrollText,
  Search,
  Settings2,
  ShieldCheck,
  SquarePen,
} from "lucide-react";
import type { ReactNode } from "react";
import { plural } from "../../shared/format.ts";
import { ChatList } from "../features/chat/list/chat-list.tsx";
import { setSearching } from "../features/chat/search/store.ts";
import { openChat, showView, useNavigation, VIEW_TITLES } from "../state/navigation.ts";
import { isDown, useServers } from "../state/servers.ts";
import { useSettings } from "../state/settings.ts";
import { StatusMark } from "../ui/states.tsx";
import { InboxMark } from "./marks.tsx";
import { RulesMark } from "./rules-mark.tsx";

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

function ViewItem({
  view,
  icon: Icon,
  mark,
}: {
  view: keyof typeof VIEW_TITLES;
  icon: LucideIcon;
  mark?: ReactNode;
}): ReactNode {
  const isShown = useNavigation((state) => state.view === view);
  return (
    <button type="button" className="nav-item" aria-current={isShown} onClick={() => showView(view)}>
      <Icon />
      <span className="sidebar-label">{VIEW_TITLES[view]}</span>
      {mark}
    </button>
  );
}

export function Sidebar(): ReactNode {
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
      <ViewItem view="inbox" icon={Inbox} mark={<InboxMark />} />
      <ChatList />
      <ViewItem view="servers" icon={Plug} mark={<ServersMark />} />
      <ViewItem view="rules" icon={ShieldCheck} mark={<RulesMark />} />
      <ViewItem view="audit" icon={ScrollText} />
      <ViewItem
        view="settings"
        icon={Settings2}
        mark={hasSettingsProblem && <StatusMark tone="danger" icon={CircleAlert} label="settings.json has a problem" />}
      />
    </nav>
  );
}
