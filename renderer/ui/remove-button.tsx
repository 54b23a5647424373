import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "./button.tsx";
import { ConfirmDialog } from "./confirm-dialog.tsx";

interface RemoveButtonProps {
  name: string;
  /** The button's name, where the heading beside it already says whose it is. */
  label?: string;
  consequence: string;
  onRemove(): Promise<unknown>;
}

export function RemoveButton({ name, label = `Remove ${name}`, consequence, onRemove }: RemoveButtonProps): ReactNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <IconButton icon={Trash2} label={label} onClick={() => setAsking(true)} />
      {isAsking && (
        <ConfirmDialog title={`Remove ${name}?`} action="Remove" onConfirm={onRemove} onClose={() => setAsking(false)}>
          {consequence}
        </ConfirmDialog>
      )}
    </>
  );
}
