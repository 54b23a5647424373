import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import type { Call } from "../../shared/call.ts";
import { isFromView } from "../calls/outcome.ts";
import { shortcutLabel } from "../commands/shortcut.ts";
import { WAITING_SHORTCUT } from "../commands/waiting.ts";
import { useConversation } from "../conversation/store.ts";
import type { Transcript } from "../conversation/transcript.ts";
import { plural } from "../ui/format.ts";
import { onDemand } from "../ui/on-demand.tsx";

export const ApprovalDialog = onDemand(async () => (await import("./approval-dialog.tsx")).ApprovalDialog);

/** The model's in the order it asked, which only the last message can have, and then those of views. */
function waitingCalls(transcript: Transcript | null): Call[] {
  if (!transcript) return [];
  const { messages, calls } = transcript;
  const ofModel = (messages.at(-1)?.parts ?? []).flatMap((part) => (part?.type === "call" && calls[part.callId]) || []);
  const ofViews = Object.values(calls).filter(isFromView);
  return [...ofModel, ...ofViews].filter(({ status }) => status === "awaiting_approval");
}

/** It never takes the focus from the composer, where a person may be about to press Enter. */
export function ApprovalDock(): ReactNode {
  const calls = useConversation(useShallow((state) => waitingCalls(state.transcript)));
  return (
    <>
      <p className="visually-hidden" aria-live="polite">
        {calls.length > 0 &&
          `${plural(calls.length, "call")} to review. Press ${shortcutLabel(WAITING_SHORTCUT)} to go there.`}
      </p>
      {calls.length > 0 && <ApprovalDialog calls={calls} />}
    </>
  );
}
