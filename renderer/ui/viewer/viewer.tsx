import "./viewer.css";
import { type Remote, wrap } from "comlink";
import { Download } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import type { ContentRef } from "../../../shared/content.ts";
import { messageOf } from "../../../shared/errors.ts";
import { formatBytes } from "../../../shared/format.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { request } from "../../bridge/request.ts";
import { useAction } from "../../bridge/use-action.ts";
import { type Loaded, useLoaded } from "../../bridge/use-loaded.ts";
import { Button } from "../button.tsx";
import { InlineError } from "../callout.tsx";
import { Binary } from "../content/content-view.tsx";
import { Modal } from "../modal.tsx";
import { Select } from "../select.tsx";
import { Loading } from "../states.tsx";
import { DocumentView } from "./document-view.tsx";
import type { Reader } from "./reader.ts";
import ReaderWorker from "./reader-worker.ts?worker";

interface Session {
  reader: Remote<Reader>;
  titles: string[];
}

/** Closing the viewer ends the worker, and with it all the memory that the content took. */
function useSession(id: string): Loaded<Session> {
  const [session, setSession] = useState<Loaded<Session>>({ status: "loading" });
  useEffect(() => {
    const worker = new ReaderWorker();
    const reader = wrap<Reader>(worker);
    const fail = (error: unknown): void => setSession({ status: "failed", error: messageOf(error) });
    worker.addEventListener("error", () => fail(new Error("The viewer stopped. Close it and try again.")));
    request("content.json", { id })
      .then((json) => reader.load(json))
      .then((titles) => setSession({ status: "ready", value: { reader, titles } }), fail);
    return () => worker.terminate();
  }, [id]);
  return session;
}

function PartView({ reader, position }: { reader: Remote<Reader>; position: number }): ReactNode {
  const opened = useLoaded(useCallback(async () => await reader.open(position), [reader, position]));
  if (opened.status === "loading") return <Loading />;
  if (opened.status === "failed") return <InlineError error={opened.error} />;
  if ("views" in opened.value) return <DocumentView reader={reader} views={opened.value.views} />;
  return (
    <div className="stack modal-body">
      <Binary mimeType={opened.value.mimeType} data={opened.value.base64} />
    </div>
  );
}

function SaveButton({ id, position }: { id: string; position: number }): ReactNode {
  const { error, run } = useAction();
  const [path, setPath] = useState<string | null>(null);
  async function save(): Promise<void> {
    setPath(null);
    setPath(await request("content.save", { id, position }));
  }
  return (
    <>
      <InlineError error={error} />
      <span className="hint truncate" role="status">
        {path && `Saved to ${path}`}
      </span>
      <Button icon={Download} onClick={() => run(save)}>
        Save…
      </Button>
    </>
  );
}

interface ViewerProps {
  reference: ContentRef;
  title: string;
  onClose(): void;
}

export function Viewer({ reference: { id, bytes, shortened }, title, onClose }: ViewerProps): ReactNode {
  const session = useSession(id);
  const [position, setPosition] = useState(0);
  const titles = session.status === "ready" ? session.value.titles : [];
  const subtitle = formatBytes(bytes) + (shortened ? " · This is all of it. The model was sent only part." : "");
  return (
    <Modal title={revealHidden(title)} subtitle={subtitle} onClose={onClose}>
      <div className="viewer">
        {session.status === "loading" && <Loading />}
        {session.status === "failed" && <InlineError error={session.error} />}
        {session.status === "ready" && <PartView key={position} reader={session.value.reader} position={position} />}
      </div>
      <div className="row modal-actions">
        {titles.length > 1 && (
          <Select
            className="viewer-part"
            aria-label="Part"
            value={position}
            options={titles.map((name, at) => [
              at,
              `${at + 1} of ${titles.length}: ${revealHidden(name.slice(0, 200))}`,
            ])}
            onChange={setPosition}
          />
        )}
        <SaveButton key={position} id={id} position={position} />
      </div>
    </Modal>
  );
}
