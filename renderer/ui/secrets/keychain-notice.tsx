import type { ReactNode } from "react";
import { useAction } from "../../bridge/use-action.ts";
import { Button } from "../button.tsx";
import { Callout, InlineError } from "../callout.tsx";
import { chooseSecretsFile, hasNoStore, useSecretsStatus } from "./status.ts";

interface KeychainNoticeProps {
  /** The environment variable to give as an example. */
  variable?: string;
  /** A sign-in's tokens come from the server, so no variable can stand in for them. */
  isForSignIn?: boolean;
}

/** Goes wherever a secret is about to be saved. It shows nothing while secrets can be stored. */
export function KeychainNotice({ variable = "NAME", isForSignIn = false }: KeychainNoticeProps): ReactNode {
  const status = useSecretsStatus();
  const { error, run } = useAction();
  if (!status || !hasNoStore(status)) return null;
  const actions = (
    <Button title={status.filePath} onClick={() => run(chooseSecretsFile)}>
      Use a private file
    </Button>
  );
  return (
    <Callout tone="warning" role="status" title="There is no keychain to keep secrets in" actions={actions}>
      {isForSignIn ? (
        <p>
          Signing in gives Foyer a token that it has to keep. Start or unlock a keychain, or keep secrets in a file that
          only you can read, which is not encrypted.
        </p>
      ) : (
        <p>
          Set an environment variable and write <code>{`\${${variable}}`}</code> in place of the secret. Or keep secrets
          in a file that only you can read, which is not encrypted.
        </p>
      )}
      <details className="hint">
        <summary>What the system said</summary>
        {status.keychainProblem}
      </details>
      <InlineError error={error} />
    </Callout>
  );
}
