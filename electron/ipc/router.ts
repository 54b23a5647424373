import { type Channel, type Responses, requestSchemas } from "../../shared/ipc.ts";
import type { Host } from "../core/host.ts";
import type { Desktop } from "../shell/desktop.ts";
import { appHandlers } from "./app.ts";
import { builtinHandlers } from "./builtin.ts";
import { callHandlers } from "./calls.ts";
import { chatHandlers } from "./chats.ts";
import { desktopHandlers } from "./desktop.ts";
import { diagnosticsHandlers } from "./diagnostics.ts";
import { draftHandlers } from "./drafts.ts";
import type { Handlers } from "./handlers.ts";
import { historyHandlers } from "./history.ts";
import { inboxHandlers } from "./inbox.ts";
import { libraryHandlers } from "./library.ts";
import { serverHandlers } from "./servers.ts";
import { serversFileHandlers } from "./servers-file.ts";
import { settingsHandlers } from "./settings.ts";
import { trustHandlers } from "./trust.ts";
import { viewHandlers } from "./views.ts";

export type Router = (channel: Channel, request: unknown) => Promise<Responses[Channel]>;

/** Answers only requests that fit the contract. */
export function createRouter(host: Host, desktop: Desktop): Router {
  const handlers: Handlers = {
    ...appHandlers(host),
    ...desktopHandlers(desktop),
    ...diagnosticsHandlers(host),
    ...chatHandlers(host),
    ...historyHandlers(host),
    ...callHandlers(host),
    ...serverHandlers(host),
    ...serversFileHandlers(host),
    ...settingsHandlers(host),
    ...builtinHandlers(host),
    ...libraryHandlers(host),
    ...draftHandlers(host),
    ...inboxHandlers(host),
    ...viewHandlers(host),
    ...trustHandlers(host),
  };

  return async (channel, request) => {
    if (!Object.hasOwn(requestSchemas, channel)) throw new Error(`There is no request named "${channel}".`);
    const { data, error } = requestSchemas[channel].safeParse(request);
    if (error)
      throw new Error(error.issues.map(({ path, message }) => `${path.join(".") || channel}: ${message}.`).join(" "));
    return handlers[channel](data as never);
  };
}
