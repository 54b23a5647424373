import type { ReactNode } from "react";
import { plural } from "../../shared/format.ts";
import { KeychainNotice } from "../secrets/keychain-notice.tsx";
import { useSecretsStatus } from "../secrets/store.ts";

interface MoveSecretsProps {
  count: number;
  isOn: boolean;
  onChange(isOn: boolean): void;
}

/** Stays on even where there is no keychain, so that a secret is written out in the open only by choice. */
export function MoveSecrets({ count, isOn, onChange }: MoveSecretsProps): ReactNode {
  const status = useSecretsStatus();
  const place = status?.usesFile ? "your private secrets file" : "the keychain";
  const them = count === 1 ? "it" : "them";
  return (
    <>
      <div className="move-secrets">
        <label className="row">
          <input type="checkbox" checked={isOn} onChange={(event) => onChange(event.target.checked)} />
          Move {plural(count, "secret")} to {place}
        </label>
        <p className="hint">
          {isOn ? `servers.json will only refer to ${them}.` : `servers.json will hold ${them} as plain text.`}
        </p>
      </div>
      {isOn && <KeychainNotice />}
    </>
  );
}
