import { type ReactNode, type SubmitEvent, useState } from "react";
import type { ServerFailure } from "../../../shared/server.ts";
import { request } from "../../bridge/request.ts";
import { useAction } from "../../bridge/use-action.ts";
import { Button } from "../../ui/button.tsx";
import { InlineError } from "../../ui/callout.tsx";
import { Field } from "../../ui/field.tsx";
import { KeychainNotice } from "../../ui/secrets/keychain-notice.tsx";
import { hasNoStore, useSecretsStatus } from "../../ui/secrets/status.ts";

export function missingSecretIn({ step, reason }: ServerFailure): string | undefined {
  return step === "variable" ? /^The secret "(.+)" is not set\.$/.exec(reason)?.[1] : undefined;
}

export function MissingSecret({ name }: { name: string }): ReactNode {
  const [value, setValue] = useState("");
  const secrets = useSecretsStatus();
  const { error, run } = useAction();
  const canStore = secrets === null || !hasNoStore(secrets);
  const place = secrets?.usesFile ? "in your private secrets file" : "in the system's keychain";

  function save(event: SubmitEvent): void {
    event.preventDefault();
    run(() => request("secrets.set", { name, value: value.trim() }));
  }

  return (
    <form className="stack" onSubmit={save}>
      <KeychainNotice />
      <Field label={`Or enter "${name}" here`} hint={canStore && `It is kept ${place}, never in servers.json.`}>
        {(control) => (
          <div className="row">
            <input
              {...control}
              type="password"
              className="input"
              value={value}
              onChange={(event) => setValue(event.target.value)}
            />
            <Button type="submit" variant="primary" disabled={!value.trim() || !canStore}>
              Save and start
            </Button>
          </div>
        )}
      </Field>
      <InlineError error={error} />
    </form>
  );
}
