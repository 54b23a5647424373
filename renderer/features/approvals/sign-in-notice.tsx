import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { cancelSignIn, useSignInAddress } from "../../state/sign-in.ts";
import { Callout } from "../../ui/callout.tsx";
import { KeychainNotice } from "../../ui/secrets/keychain-notice.tsx";
import { WaitingForBrowser } from "../../ui/waiting-for-browser.tsx";

interface SignInNoticeProps {
  server: string;
  scopes: string[];
  reason: string;
}

/** For a call that the server turned away until the person signs in. */
export function SignInNotice({ server, scopes, reason }: SignInNoticeProps): ReactNode {
  const url = useSignInAddress(server);
  if (url) return <WaitingForBrowser url={url} onCancel={() => cancelSignIn(server)} />;
  const title =
    scopes.length > 0
      ? `Missing ${scopes.length > 1 ? "scopes" : "scope"}: ${revealHidden(scopes.join(", "))}`
      : "Needs you to sign in";
  return (
    <>
      <Callout tone="warning" icon={KeyRound} title={title}>
        {revealHidden(reason)}
      </Callout>
      <KeychainNotice isForSignIn />
    </>
  );
}
