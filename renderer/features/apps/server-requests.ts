import type { AppBridge } from "@modelcontextprotocol/ext-apps/app-bridge";
import { request } from "../../bridge/request.ts";
import { forApp, type ToolResult } from "./tool-result.ts";

// Well within the minute after which a view's SDK gives up on a silent request.
const HEARTBEAT_MS = 15_000;
const MAX_LOG_CHARACTERS = 20_000;

type ResourceResult = Awaited<ReturnType<NonNullable<AppBridge["onreadresource"]>>>;

/** For a message that can only fail because the view has gone, when no one is left to tell. */
export function ignoreClosed(): void {}

/** What a view asks of its own server. The core decides all of it. */
export function answerServerRequests(bridge: AppBridge, viewId: string): void {
  bridge.oncalltool = async ({ name, arguments: values = {}, _meta }, { mcpReq }) => {
    const requestId = crypto.randomUUID();
    const withdraw = (): void => void request("appView.withdrawCall", { viewId, requestId }).catch(ignoreClosed);
    mcpReq.signal.addEventListener("abort", withdraw);
    const progressToken = _meta?.progressToken;
    let progress = 0;
    const heartbeat = setInterval(() => {
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++progress };
      mcpReq.notify({ method: "notifications/progress", params }).catch(ignoreClosed);
    }, HEARTBEAT_MS);
    try {
      const call = { viewId, requestId, tool: name, arguments: JSON.stringify(values) };
      return forApp(await request("appView.callTool", call)) as unknown as ToolResult;
    } finally {
      clearInterval(heartbeat);
    }
  };
  bridge.onreadresource = async ({ uri }) =>
    forApp(await request("appView.readResource", { viewId, uri })) as unknown as ResourceResult;
  bridge.onsetviewstate = async ({ state }) => {
    await request("appView.saveState", { viewId, state: JSON.stringify(state) });
    return {};
  };
  bridge.onloggingmessage = ({ level, data }) => {
    const text = `[${level}] ${typeof data === "string" ? data : JSON.stringify(data)}`;
    request("appView.log", { viewId, text: text.slice(0, MAX_LOG_CHARACTERS) }).catch(ignoreClosed);
  };
}
