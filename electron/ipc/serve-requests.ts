import { ipcMain, type WebContents } from "electron";
import { messageOf } from "../../shared/errors.ts";
import type { Channel, Reply } from "../../shared/ipc.ts";
import { packNumbers, unpackNumbers } from "../../shared/ipc-numbers.ts";
import { isAppUrl } from "../shell/page-origin.ts";
import { REQUEST } from "./channels.ts";
import type { Router } from "./router.ts";

/** Answers the window's own page alone. Requests that come before the router is there wait for it. */
export function serveRequests(window: WebContents, router: Promise<Router>): void {
  ipcMain.handle(REQUEST, async ({ senderFrame }, channel: Channel, request: unknown): Promise<Reply<Channel>> => {
    try {
      if (senderFrame !== window.mainFrame || !isAppUrl(senderFrame.url))
        throw new Error("Only Foyer's own page may ask.");
      return { ok: true, value: packNumbers(await (await router)(channel, unpackNumbers(request))) };
    } catch (error) {
      return { ok: false, error: messageOf(error) };
    }
  });
}
