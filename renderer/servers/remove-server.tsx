import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { revealHidden } from "../../shared/hidden-characters.ts";
import type { Server } from "../../shared/server.ts";
import { request } from "../bridge/request.ts";
import { IconButton } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";

export function RemoveServer({ server: { name, signIn } }: { server: Server }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <IconButton icon={Trash2} label="Remove this server" onClick={() => setAsking(true)} />
      {isAsking && (
        <ConfirmDialog
          title={`Remove ${revealHidden(name)}?`}
          action="Remove"
          onConfirm={() => request("servers.remove", { server: name })}
          onClose={() => setAsking(false)}
        >
          The server stops and its entry is deleted from servers.json.
          {signIn.status === "signed_in" && " You are signed out of it."} To keep the entry, switch it off instead.
        </ConfirmDialog>
      )}
    </>
  );
}
