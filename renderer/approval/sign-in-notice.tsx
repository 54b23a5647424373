import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { revealHidden } from "../../shared/hidden-characters.ts";
import { KeychainNotice } from "../secrets/keychain-notice.tsx";
import { useSignInAddress } from "../sign-in/browser.ts";
import { WaitingForBrowser } from "../sign-in/waiting.tsx";
import { Callout } from "../ui/callout.tsx";

interface SignInNoticeProps {
  server: string;
  scopes: string[];
  reason: string;
}

/** For a call that the server turned away until the person signs in. */
export function SignInNotice({ server, scopes, reason }: SignInNoticeProps): ReactNode {
  const url = useSignInAddress(server);
  if (url) return <WaitingForBrowser server={server} url={url} />;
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
