import type { FormEvent, ReactNode } from "react";
import type { Rules } from "../../shared/trust.ts";
import { request } from "../bridge/request.ts";
import { useAction } from "../bridge/use-action.ts";
import { Button } from "../ui/button.tsx";
import { InlineError } from "../ui/callout.tsx";
import { Modal } from "../ui/modal.tsx";
import { RuleLines } from "./rule-lines.tsx";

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
  const { error, clearError, run } = useAction();

  function save(event: FormEvent): void {
    event.preventDefault();
    run(async () => {
      if (fault) throw new Error(fault);
      await request("trust.editRules", { add, remove });
      onClose();
    });
  }

  return (
    <Modal title={title} subtitle={subtitle} onClose={onClose}>
      <form onSubmit={save} onChange={clearError}>
        <div className="stack modal-body">
          {children}
          {!fault && <RuleLines {...add} />}
          <InlineError error={error} />
        </div>
        <div className="row modal-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" type="submit">
            Save
          </Button>
        </div>
      </form>
    </Modal>
  );
}
