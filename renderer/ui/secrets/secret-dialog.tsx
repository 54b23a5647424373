import { type ReactNode, useState } from "react";
import { request } from "../../bridge/request.ts";
import { Button } from "../button.tsx";
import { Field } from "../field.tsx";
import { takeFocus } from "../focus.ts";
import { FormDialog } from "../form-dialog.tsx";
import { KeychainNotice } from "./keychain-notice.tsx";

interface SecretDialogProps {
  /** Without one, the person names a new secret. */
  name?: string;
  /** The names that a new secret must not replace unnoticed. */
  taken?: string[];
  onSaved?(): void;
  onClose(): void;
}

export function SecretDialog({ name: given, taken = [], onSaved, onClose }: SecretDialogProps): ReactNode {
  const [name, setName] = useState("");
  const [value, setValue] = useState("");

  async function save(): Promise<void> {
    if (!value.trim() || !(given ?? name.trim())) throw new Error("Fill in every field.");
    if (!given && taken.includes(name.trim())) throw new Error(`There is already a secret named "${name.trim()}".`);
    await request("secrets.set", { name: given ?? name.trim(), value: value.trim() });
    onSaved?.();
  }

  return (
    <FormDialog
      title={given ? `The secret "${given}"` : "Add a secret"}
      subtitle="Servers that use it restart."
      action="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <KeychainNotice />
      {!given && (
        <Field label="Name" hint={`Refer to it as \${secret:${name.trim() || "NAME"}}.`}>
          {(control) => (
            <input
              {...control}
              ref={takeFocus}
              className="input mono"
              value={name}
              onChange={({ target }) => setName(target.value)}
            />
          )}
        </Field>
      )}
      <Field label={given ? "New value" : "Value"}>
        {(control) => (
          <input
            {...control}
            ref={given ? takeFocus : undefined}
            type="password"
            className="input"
            value={value}
            onChange={({ target }) => setValue(target.value)}
          />
        )}
      </Field>
    </FormDialog>
  );
}

/** A button for each secret that a server or a provider refers to. */
export function ReplaceSecrets({ names }: { names: string[] }): ReactNode {
  const [edited, setEdited] = useState<string | null>(null);
  return (
    <>
      {names.map((name) => (
        <Button key={name} onClick={() => setEdited(name)}>
          Replace "{name}"
        </Button>
      ))}
      {edited && <SecretDialog name={edited} onClose={() => setEdited(null)} />}
    </>
  );
}
