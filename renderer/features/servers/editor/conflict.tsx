import type { ReactNode } from "react";
import { Button } from "../../../ui/button.tsx";
import { Callout } from "../../../ui/callout.tsx";
import { TextInPortions } from "../../../ui/portions.tsx";

interface ConflictProps {
  savedText: string;
  onOverwrite(): void;
  onLoad(): void;
}

export function Conflict({ savedText, onOverwrite, onLoad }: ConflictProps): ReactNode {
  const actions = (
    <>
      <Button onClick={onLoad}>Load the file</Button>
      <Button onClick={onOverwrite}>Overwrite with my draft</Button>
    </>
  );
  return (
    <Callout tone="warning" role="alert" title="servers.json was changed elsewhere" actions={actions}>
      <p>Your draft is kept. If you load the file, Undo brings the draft back.</p>
      <details>
        <summary>What the file holds now</summary>
        <pre className="code-box">
          <TextInPortions text={savedText} />
        </pre>
      </details>
    </Callout>
  );
}
