import type { Host } from "../core/host.ts";
import type { Handlers } from "./handlers.ts";

export function callHandlers({ store, conversations, handCalls }: Host): Handlers<"call" | "content"> {
  return {
    "call.decide": ({ callId, decision }) => conversations.decide(callId, decision),
    "call.start": async (request) => (await handCalls.start(request.server, request.tool, request.arguments)).call,
    "call.cancel": ({ callId }) => handCalls.halt(callId, "stop"),
    "content.get": ({ id }) => store.contents.get(id),
  };
}
