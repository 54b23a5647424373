import { ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "../../../ui/button.tsx";
import { onDemand } from "../../../ui/on-demand.tsx";

const GrantsDialog = onDemand(async () => (await import("./grants-dialog.tsx")).GrantsDialog);

export function GrantsButton({ chatId }: { chatId: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <IconButton icon={ShieldCheck} label="Allowed without asking" onClick={() => setOpen(true)} />
      {isOpen && <GrantsDialog chatId={chatId} onClose={() => setOpen(false)} />}
    </>
  );
}
