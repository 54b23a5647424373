import { createMirror } from "../bridge/mirror.ts";
import { request } from "../bridge/request.ts";
import { followActivity } from "../calls/activity.ts";
import { followChats } from "../chats/store.ts";
import { followQueues } from "../composer/queue.ts";
import { restoreDrafts } from "../composer/saving.ts";
import { showConversation } from "../conversation/store.ts";
import { followInbox } from "../inbox/store.ts";
import { useTrust } from "../rules/store.ts";
import { useServers } from "../servers/store.ts";
import { useSettings } from "../settings/store.ts";
import { openChat, showView } from "./navigation.ts";

/** Connects the stores to the core and reopens the last chat. */
export async function start(): Promise<void> {
  followActivity();
  const app = createMirror({
    fetch: () => request("app.snapshot", {}),
    adopt({ servers, settings, trust, lastChatId }) {
      useServers.setState(servers);
      useSettings.setState(settings);
      useTrust.setState(trust);
      showConversation(lastChatId);
    },
    apply(events) {
      for (const event of events) {
        if (event.type === "servers") useServers.setState(event.servers);
        if (event.type === "settings") useSettings.setState(event.settings);
        if (event.type === "trust") useTrust.setState(event.trust);
        if (event.type === "show" && event.chatId) openChat(event.chatId);
        if (event.type === "show" && !event.chatId) showView("inbox");
      }
    },
  });
  const loading = app.load();
  followChats();
  followInbox();
  followQueues();
  await Promise.all([loading, restoreDrafts()]);
}
