import type { ReactNode } from "react";
import { closeDialog } from "../state/navigation.ts";
import { prefer } from "../state/preferences.ts";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";

export function SpellingDialog(): ReactNode {
  return (
    <ConfirmDialog
      title="Check spelling?"
      action="Download and turn on"
      isHarmless
      onConfirm={() => prefer({ checksSpelling: true })}
      onClose={closeDialog}
    >
      This downloads a dictionary for each of your system's languages from Google's servers, which is why it starts off.
      What you type is checked on this computer and is not sent.
    </ConfirmDialog>
  );
}
