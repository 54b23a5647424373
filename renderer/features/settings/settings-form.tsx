import { Check } from "lucide-react";
import { type ReactNode, type SyntheticEvent, useState } from "react";
import { useAction } from "../../bridge/use-action.ts";
import { Button } from "../../ui/button.tsx";
import { InlineError } from "../../ui/callout.tsx";

export function SettingsSection(props: { title: string; summary: string; children: ReactNode }): ReactNode {
  return (
    <section className="stack">
      <div>
        <h2>{props.title}</h2>
        <p className="muted">{props.summary}</p>
      </div>
      {props.children}
    </section>
  );
}

interface SettingsFormProps {
  label: string;
  onSave(): Promise<unknown>;
  children: ReactNode;
}

/** A card of fields with its own Save button, which says how saving went. */
export function SettingsForm({ label, onSave, children }: SettingsFormProps): ReactNode {
  const { error, run } = useAction();
  const [isSaved, setSaved] = useState(false);

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    setSaved(false);
    run(() => onSave().then(() => setSaved(true)));
  }

  return (
    <form className="form-card card-form" aria-label={label} onSubmit={submit} onChange={() => setSaved(false)}>
      <div className="form-fields">{children}</div>
      <InlineError error={error} />
      <div className="row form-actions">
        <span className="row toned" data-tone="success" role="status">
          {isSaved && <Check />}
          {isSaved && "Saved"}
        </span>
        <Button type="submit" variant="primary">
          Save
        </Button>
      </div>
    </form>
  );
}
