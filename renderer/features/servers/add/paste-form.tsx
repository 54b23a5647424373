import type { ReactNode, SubmitEvent } from "react";
import type { Findings } from "../../../../shared/ipc-secrets.ts";
import { request } from "../../../bridge/request.ts";
import { useAction } from "../../../bridge/use-action.ts";
import { Button } from "../../../ui/button.tsx";
import { InlineError } from "../../../ui/callout.tsx";

export interface SourceProps {
  onFound(findings: Findings): void;
}

interface PasteFormProps extends SourceProps {
  /** What the fields amount to, or null while they are incomplete. */
  text: string | null;
  children: ReactNode;
}

/** Fields whose content the core reads as pasted text. */
export function PasteForm({ text, onFound, children }: PasteFormProps): ReactNode {
  const { error, clearError, run } = useAction();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (text) run(async () => onFound(await request("import.paste", { text })));
  }

  return (
    <form className="stack" onSubmit={submit} onChange={clearError}>
      {children}
      <InlineError error={error} />
      <div className="row">
        <Button type="submit" variant="primary" disabled={!text}>
          Preview
        </Button>
        <span className="hint">Nothing runs until you add it.</span>
      </div>
    </form>
  );
}
