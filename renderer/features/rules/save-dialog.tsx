import { type ReactNode, use } from "react";
import type { Rules } from "../../../shared/trust.ts";
import { FormDialog } from "../../ui/form-dialog.tsx";
import { RuleLines } from "../../ui/trust/rule-lines.tsx";
import { RulePreview } from "../../ui/trust/rule-preview.tsx";
import { RuleBookContext } from "./rule-book.ts";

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

/** Shows what would be written, and writes it. */
export function SaveDialog({ title, subtitle, add, remove, fault, onClose, children }: SaveDialogProps): ReactNode {
  const { place, edit } = use(RuleBookContext);

  async function save(): Promise<void> {
    if (fault) throw new Error(fault);
    await edit({ add, remove });
  }

  return (
    <FormDialog title={title} subtitle={subtitle} action="Save" onSubmit={save} onClose={onClose}>
      {children}
      {!fault && <RuleLines {...add} place={place} />}
      {!fault && add.rules.length > 0 && <RulePreview rules={add.rules} />}
    </FormDialog>
  );
}
