import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";

interface RemoveButtonProps {
  name: string;
  consequence: string;
  onRemove(): Promise<unknown>;
}

export function RemoveButton({ name, consequence, onRemove }: RemoveButtonProps): ReactNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => setAsking(true)} />
      {isAsking && (
        <ConfirmDialog title={`Remove ${name}?`} action="Remove" onConfirm={onRemove} onClose={() => setAsking(false)}>
          {consequence}
        </ConfirmDialog>
      )}
    </>
  );
}
