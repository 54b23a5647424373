import { existsSync } from "node:fs";
import { clipboard, shell } from "electron";
import { settingsOverview } from "../core/config/settings.ts";
import type { Host } from "../core/host.ts";
import { openLink } from "../shell/links.ts";
import type { Handlers } from "./handlers.ts";

const EMPTY_FILES = {
  servers: '{\n  "mcpServers": {}\n}\n',
  settings: '{\n  "providers": {}\n}\n',
  rules: '{\n  "rules": [],\n  "flows": []\n}\n',
};

export function appHandlers({ events, servers, files, store, trust }: Host): Handlers<"app"> {
  return {
    "app.snapshot": () => {
      const [latest] = store.chats.list(1);
      const remembered = store.memory.get<{ chatId: string; at: number }>("lastChat");
      // A chat that a command has used since then is the last one.
      const isCurrent = remembered && remembered.at >= (latest?.updatedAt ?? 0) && store.chats.find(remembered.chatId);
      const lastChatId = isCurrent ? remembered.chatId : (latest?.id ?? null);
      return events.stamp({
        servers: servers.overview(),
        settings: settingsOverview(files.settings),
        trust: trust.overview(),
        lastChatId,
      });
    },
    "app.openLink": ({ url }) => openLink(url),
    "app.copy": ({ text }) => clipboard.writeText(text),
    "app.openConfig": async ({ file }) => {
      const { path } = files[file];
      if (!existsSync(path)) files[file].write(EMPTY_FILES[file]);
      const failure = await shell.openPath(path);
      if (failure) throw new Error(`Cannot open ${path}: ${failure}`);
    },
  };
}
