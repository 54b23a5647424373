import { parseArguments } from "../core/calls/arguments.ts";
import type { Host } from "../core/host.ts";
import type { Handlers } from "./handlers.ts";

export function inboxHandlers({ inbox, questions }: Host): Handlers<"inbox"> {
  return {
    "inbox.get": inbox,
    "inbox.reply": ({ questionId, action, content = "", text }) =>
      questions.reply(
        questionId,
        action === "accept" ? { action, content: parseArguments(content), text } : { action },
      ),
  };
}
