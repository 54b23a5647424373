import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "../../bridge/use-action.ts";
import { Button } from "../button.tsx";
import { InlineError } from "../callout.tsx";
import type { FileFormat } from "./table-files.ts";

/** Gives the file's path, or null when the person cancels. */
type Saving = Promise<string | null>;

export interface FooterProps {
  /** The choice among the parts, when there are several. */
  partChoice: ReactNode;
  savePart(): Saving;
  /** Given while rows are shown. */
  saveRows?(format: FileFormat): Saving;
  children?: ReactNode;
}

export function Footer({ partChoice, savePart, saveRows, children }: FooterProps): ReactNode {
  const { error, run } = useAction();
  const [path, setPath] = useState<string | null>(null);
  const save = (write: () => Saving): Promise<void> =>
    run(async () => {
      setPath(null);
      setPath(await write());
    });
  return (
    <>
      <InlineError error={error} />
      <p className="hint truncate viewer-saved" role="status" title={path ?? undefined}>
        {path && `Saved to ${path}`}
      </p>
      <div className="row modal-actions viewer-footer">
        {partChoice}
        {children}
        <div className="row push">
          {saveRows && (
            <>
              <Button onClick={() => save(() => saveRows("csv"))}>Save CSV…</Button>
              <Button onClick={() => save(() => saveRows("json"))}>Save JSON…</Button>
            </>
          )}
          <Button icon={saveRows ? undefined : Download} onClick={() => save(savePart)}>
            {saveRows ? "Save original…" : "Save…"}
          </Button>
        </div>
      </div>
    </>
  );
}
