import { Plus } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import type { StoredSecret } from "../../../shared/settings.ts";
import { useEventCount } from "../../bridge/events.ts";
import { request } from "../../bridge/request.ts";
import { useLoaded } from "../../bridge/use-loaded.ts";
import { Button } from "../../ui/button.tsx";
import { InlineError } from "../../ui/callout.tsx";
import { RemoveButton } from "../../ui/remove-button.tsx";
import { SecretDialog } from "../../ui/secrets/secret-dialog.tsx";
import { SettingsSection } from "./settings-form.tsx";

const CAUSES = ["settings", "changed_elsewhere"] as const;

function SecretRow({
  secret,
  onEdit,
  onRemoved,
}: {
  secret: StoredSecret;
  onEdit(): void;
  onRemoved(): void;
}): ReactNode {
  const { name, state, servers, providers } = secret;
  const users = revealHidden([...servers, ...providers.map((it) => `the provider ${it}`)].join(", "));
  return (
    <fieldset className="row form-card-row" aria-label={`The secret ${name}`}>
      <div className="form-card-text">
        <strong className="wrap">{name}</strong>
        <p className="hint">
          {users ? `Used by ${users}` : "Not used"}
          {state === "ordinary" && " · Could be ordinary data, so not masked in results"}
        </p>
      </div>
      {state === "missing" ? (
        <span className="badge" data-tone="warning">
          Not set
        </span>
      ) : (
        <RemoveButton
          name={`the secret ${name}`}
          consequence={`Its value is deleted for good.${users && ` Until it is set again, ${users} cannot be used.`}`}
          onRemove={() => request("secrets.remove", { name }).then(onRemoved)}
        />
      )}
      <Button onClick={onEdit}>{state === "missing" ? "Set" : "Replace"}</Button>
    </fieldset>
  );
}

export function SecretsSection(): ReactNode {
  const [edits, setEdits] = useState(0);
  const [edited, setEdited] = useState<{ name?: string } | null>(null);
  const version = useEventCount(CAUSES) + edits;
  const loaded = useLoaded(useCallback(() => request("secrets.list", {}), [version]));
  const secrets = loaded.status === "ready" ? loaded.value : [];
  const reload = (): void => setEdits((count) => count + 1);
  return (
    <SettingsSection
      title="Secrets"
      summary="Keys that servers and providers refer to as ${secret:NAME}. Values are never shown."
    >
      <div className="form-card">
        {secrets.map((secret) => (
          <SecretRow key={secret.name} secret={secret} onEdit={() => setEdited(secret)} onRemoved={reload} />
        ))}
        <div className="row form-card-row">
          <Button icon={Plus} onClick={() => setEdited({})}>
            Add secret
          </Button>
          {loaded.status === "ready" && secrets.length === 0 && <span className="hint">There is none yet.</span>}
        </div>
      </div>
      {loaded.status === "failed" && <InlineError error={loaded.error} />}
      {edited && (
        <SecretDialog
          name={edited.name}
          taken={secrets.flatMap(({ name, state }) => (state === "missing" ? [] : name))}
          onSaved={reload}
          onClose={() => setEdited(null)}
        />
      )}
    </SettingsSection>
  );
}
