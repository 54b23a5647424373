import { SquareCode } from "lucide-react";
import type { ReactNode } from "react";
import { type Call, scriptIdOf } from "../../../shared/call.ts";
import { openChatAtCall } from "../../state/linked-call.ts";
import { Button } from "../../ui/button.tsx";

/** Says that a script asks, and leads to its code. */
export function ScriptNote({ call }: { call: Call }): ReactNode {
  const [chatId, scriptId] = [call.chatId, scriptIdOf(call)];
  if (!chatId || !scriptId) return null;
  return (
    <Button
      variant="quiet"
      className="script-note"
      icon={SquareCode}
      title="Show the script"
      onClick={() => openChatAtCall(chatId, scriptId)}
    >
      A script asks
    </Button>
  );
}
