import type { ReactNode, SubmitEvent } from "react";
import { useAction } from "../bridge/use-action.ts";
import { Button } from "./button.tsx";
import { InlineError } from "./callout.tsx";
import { keepInView } from "./keep-in-view.ts";
import { Modal } from "./modal.tsx";

interface FormDialogProps {
  title: string;
  subtitle: ReactNode;
  /** The words on the button that submits. */
  action: string;
  /** Another way to finish, such as removing what the form edits. */
  other?: { label: string; run(): Promise<unknown> };
  onSubmit(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

/** Closes once the work is done. A failure shows under the fields, which keep what was typed. */
export function FormDialog({
  title,
  subtitle,
  action,
  other,
  onSubmit,
  onClose,
  children,
}: FormDialogProps): ReactNode {
  const { isBusy, error, clearError, run } = useAction();
  const finish = (work: () => Promise<unknown>): Promise<void> => run(() => work().then(onClose));

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    finish(onSubmit);
  }

  return (
    <Modal title={title} subtitle={subtitle} onClose={onClose}>
      <form onSubmit={submit} onChange={clearError}>
        <div className="stack modal-body">
          {children}
          {error && (
            <div ref={keepInView}>
              <InlineError error={error} />
            </div>
          )}
        </div>
        <div className="row modal-actions">
          {other && <Button onClick={() => finish(other.run)}>{other.label}</Button>}
          <Button className="push" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" variant="primary" aria-disabled={isBusy || undefined}>
            {action}
          </Button>
        </div>
      </form>
    </Modal>
  );
}
