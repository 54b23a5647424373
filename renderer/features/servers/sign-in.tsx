import { LogIn } from "lucide-react";
import type { ReactNode } from "react";
import { request } from "../../bridge/request.ts";
import { useAction } from "../../bridge/use-action.ts";
import { cancelSignIn, unlessCancelled, useSignInAddress } from "../../state/sign-in.ts";
import { Button } from "../../ui/button.tsx";
import { InlineError } from "../../ui/callout.tsx";
import { KeychainNotice } from "../../ui/secrets/keychain-notice.tsx";
import { hasNoStore, useSecretsStatus } from "../../ui/secrets/status.ts";
import { Spinner } from "../../ui/states.tsx";
import { WaitingForBrowser } from "../../ui/waiting-for-browser.tsx";

interface SignInProps {
  server: string;
  /** Asked for on top of those that the account has. */
  scopes?: string[];
  onSignedIn?(): void;
}

/** The button, and whatever stands between it and a finished sign-in. */
export function SignIn({ server, scopes, onSignedIn }: SignInProps): ReactNode {
  const url = useSignInAddress(server);
  const secrets = useSecretsStatus();
  const { isBusy, error, run } = useAction();
  if (url) return <WaitingForBrowser url={url} onCancel={() => cancelSignIn(server)} />;

  async function signIn(): Promise<void> {
    const ask = () => request("servers.signIn", { server, ...(scopes && { scopes }) });
    if (await unlessCancelled(server, ask)) onSignedIn?.();
  }

  return (
    <>
      <KeychainNotice isForSignIn />
      <InlineError error={error} />
      <Button
        variant="primary"
        icon={isBusy ? undefined : LogIn}
        disabled={secrets !== null && hasNoStore(secrets)}
        aria-disabled={isBusy || undefined}
        onClick={() => run(signIn)}
      >
        {isBusy && <Spinner />}
        Sign in
      </Button>
    </>
  );
}
