import { z } from "zod";
import type { JsonObject } from "./json.ts";

export const MAX_APP_STATE_BYTES = 64_000;

/** The origins that a view may reach, under the names that MCP Apps gives them. */
export type AppDomains = Record<"connectDomains" | "resourceDomains" | "frameDomains" | "baseUriDomains", string[]>;

/** One showing of a call's view. Its call fixes its server and chat, so no request names either. */
export interface OpenAppView {
  id: string;
  url: string;
  domains: AppDomains;
  /** What it declared that Foyer does not accept as an origin. */
  refusedDomains: string[];
  /** Null when the resource does not say. */
  displayModes: string[] | null;
  /** What the view last asked Foyer to keep for it. */
  state: JsonObject | null;
}

const id = z.string().min(1).max(200);
const ofView = z.strictObject({ viewId: id });

export const viewRequests = {
  "appView.open": z.strictObject({ callId: id }),
  /** Cancels its calls that still wait for the person. */
  "appView.close": ofView,
  /** Resolves when the call has been decided and has run, to its MCP result. `arguments` is JSON text. */
  "appView.callTool": ofView.extend({
    requestId: id,
    tool: z.string().max(1_000),
    arguments: z.string().max(4_000_000, "They are longer than the limit of 4 million characters"),
  }),
  /** Has no effect on a call that has been allowed. */
  "appView.withdrawCall": ofView.extend({ requestId: id }),
  "appView.readResource": ofView.extend({ uri: z.string().min(1).max(8_000) }),
  /** `state` is JSON text. */
  "appView.saveState": ofView.extend({ state: z.string().max(MAX_APP_STATE_BYTES) }),
  "appView.log": ofView.extend({ text: z.string().max(20_000) }),
};

export interface ViewResponses {
  "appView.open": OpenAppView;
  "appView.callTool": JsonObject;
  "appView.readResource": JsonObject;
}
