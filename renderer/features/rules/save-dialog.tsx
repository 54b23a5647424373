import type { ReactNode } from "react";
import type { Rules } from "../../../shared/trust.ts";
import { request } from "../../bridge/request.ts";
import { FormDialog } from "../../ui/form-dialog.tsx";
import { RuleLines } from "../../ui/trust/rule-lines.tsx";

interface SaveDialogProps {
  title: string;
  subtitle: string;
  add: Rules;
  remove?: Rules;
  /** Why it cannot be saved yet. */
  fault?: string | null;
  onClose(): void;
  children: ReactNode;
}

/** Shows what would be written to rules.json, and writes it. */
export function SaveDialog({ title, subtitle, add, remove, fault, onClose, children }: SaveDialogProps): ReactNode {
  async function save(): Promise<void> {
    if (fault) throw new Error(fault);
    await request("trust.editRules", { add, remove });
  }

  return (
    <FormDialog title={title} subtitle={subtitle} action="Save" onSubmit={save} onClose={onClose}>
      {children}
      {!fault && <RuleLines {...add} />}
    </FormDialog>
  );
}
