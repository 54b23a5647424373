import { hasContent } from "../../shared/drafts.ts";
import { createMirror } from "../bridge/mirror.ts";
import { request } from "../bridge/request.ts";
import { followQueues } from "../features/chat/composer/queue.ts";
import { restoreDrafts } from "../features/chat/composer/saving.ts";
import { followActivity } from "../state/activity.ts";
import { followChats } from "../state/chats.ts";
import { showConversation, useConversation } from "../state/conversation.ts";
import { draftOf } from "../state/drafts.ts";
import { followInbox } from "../state/inbox.ts";
import { followJobs, reloadJobs } from "../state/jobs.ts";
import { openChat, showView } from "../state/navigation.ts";
import { loadPreferences } from "../state/preferences.ts";
import { useProjects } from "../state/projects.ts";
import { useServers } from "../state/servers.ts";
import { useSettings } from "../state/settings.ts";
import { useHasStarted } from "../state/started.ts";
import { useTrust } from "../state/trust.ts";
import { reportFailure } from "../ui/toasts.tsx";
import { listenForBundles } from "./opened-bundles.ts";

/** Connects the stores to the core and reopens the last chat. */
export async function start(): Promise<void> {
  followActivity();
  let reopened: string | null = null;
  const app = createMirror({
    fetch: () => request("app.snapshot", {}),
    adopt({ servers, settings, trust, projects, hasJobs, lastChatId }) {
      useServers.setState(servers);
      useSettings.setState(settings);
      useTrust.setState(trust);
      useProjects.setState(projects);
      reopened = lastChatId;
      if (hasJobs) void reloadJobs();
    },
    apply(events) {
      for (const event of events) {
        if (event.type === "servers") useServers.setState(event.servers);
        if (event.type === "settings") useSettings.setState(event.settings);
        if (event.type === "trust") useTrust.setState(event.trust);
        if (event.type === "projects") useProjects.setState(event.projects);
        if (event.type === "show" && event.chatId) openChat(event.chatId);
        if (event.type === "show" && !event.chatId) showView("inbox");
      }
    },
  });
  // However the new chat is reached, a restart must show what is then written in it.
  useConversation.subscribe(({ chatId }, before) => {
    if (chatId === null && before.chatId !== null) request("chat.remember", { chatId }).catch(reportFailure);
  });
  const loading = app.load();
  followChats();
  followInbox();
  followJobs();
  const [saved] = await Promise.all([request("drafts.restore", {}), loading, followQueues(), loadPreferences()]);
  // Whoever has begun a message saw an empty chat, and must not find it moved to one with other rights.
  const early = draftOf(null);
  const hasBegun = hasContent(early) || early.reading.length > 0;
  restoreDrafts(saved);
  if (!hasBegun) showConversation(useConversation.getState().chatId ?? reopened);
  useHasStarted.setState(true, true);
  listenForBundles();
}
