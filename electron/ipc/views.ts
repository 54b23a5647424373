import type { Host } from "../core/host.ts";
import { View } from "../core/apps/app-view.ts";
import { closeView, serveView, shownView } from "../shell/app-frames.ts";
import type { Handlers } from "./handlers.ts";

export function viewHandlers(host: Host): Handlers<"view"> {
  return {
    "view.open": async ({ callId }) => {
      const view = await View.open(host, callId);
      const { domains, refusedDomains, displayModes } = view.page;
      return { id: view.id, state: view.state, url: serveView(callId, view), domains, refusedDomains, displayModes };
    },
    "view.close": ({ viewId }) => closeView(viewId),
    "view.callTool": (call) => shownView(call.viewId).callTool(call.requestId, call.tool, call.arguments),
    "view.withdrawCall": ({ viewId, requestId }) => shownView(viewId).withdrawCall(requestId),
    "view.readResource": ({ viewId, uri }) => shownView(viewId).readResource(uri),
    "view.saveState": ({ viewId, state }) => shownView(viewId).saveState(JSON.parse(state)),
    "view.log": ({ viewId, text }) => shownView(viewId).log("log", `View: ${text}`),
  };
}
