import "./viewer.css";
import type { Remote } from "comlink";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import type { Span } from "../../../shared/citations.ts";
import type { ContentOrigin, ContentRef } from "../../../shared/content.ts";
import { messageOf } from "../../../shared/errors.ts";
import { formatBytes } from "../../../shared/format.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { request } from "../../bridge/request.ts";
import { type Loaded, useLoaded } from "../../bridge/use-loaded.ts";
import { InlineError } from "../callout.tsx";
import { Binary } from "../content/content-view.tsx";
import { ResultId } from "../content/result-id.tsx";
import { Modal } from "../modal.tsx";
import { Select } from "../select.tsx";
import { Loading } from "../states.tsx";
import { DocumentView } from "./document-view.tsx";
import { Footer, type FooterProps } from "./footer.tsx";
import type { Parts, Reader } from "./reader.ts";
import { startReader } from "./start-reader.ts";

interface Session extends Parts {
  reader: Remote<Reader>;
  origin: ContentOrigin;
  span: Span | undefined;
}

/** Closing the viewer ends the worker. */
function useSession(id: string, span: Span | undefined): Loaded<Session> {
  const [session, setSession] = useState<Loaded<Session>>({ status: "loading" });
  useEffect(() => {
    const { reader, failure, end } = startReader();
    const fail = (error: unknown): void => setSession({ status: "failed", error: messageOf(error) });
    async function load(): Promise<void> {
      const origin = await request("content.origin", { id });
      if (!origin) throw new Error("This result is no longer stored.");
      const parts = await reader.load(await request("content.json", { id }), span);
      setSession({ status: "ready", value: { ...parts, reader, origin, span } });
    }
    failure.catch(fail);
    load().catch(fail);
    return end;
  }, [id, span]);
  return session;
}

function Pending({ error }: { error?: string }): ReactNode {
  return <div className="viewer">{error ? <InlineError error={error} /> : <Loading />}</div>;
}

function PartView({
  session,
  position,
  footer,
}: {
  session: Session;
  position: number;
  footer: FooterProps;
}): ReactNode {
  const { reader, origin, span } = session;
  const opened = useLoaded(useCallback(async () => await reader.open(position), [reader, position]));
  if (opened.status === "ready" && "views" in opened.value)
    return <DocumentView reader={reader} opened={opened.value} origin={origin} span={span} footer={footer} />;
  return (
    <div className="viewer">
      <div className="viewer-frame">
        {opened.status === "loading" && <Loading />}
        {opened.status === "failed" && <InlineError error={opened.error} />}
        {opened.status === "ready" && "base64" in opened.value && (
          <div className="stack modal-body">
            <Binary mimeType={opened.value.mimeType} data={opened.value.base64} />
          </div>
        )}
      </div>
      <Footer {...footer} />
    </div>
  );
}

function SessionView({ session }: { session: Session }): ReactNode {
  const { reader, origin, span, titles, main, stored } = session;
  const [chosen, setChosen] = useState<number>();
  const position = chosen ?? (span ? main : 0);
  async function savePart(): Promise<string | null> {
    if (position < stored) return request("content.save", { id: origin.id, position });
    return request("desktop.saveFile", { name: "result.txt", data: await reader.allText() });
  }
  const partChoice = titles.length > 1 && (
    <Select
      className="viewer-part"
      aria-label="Part"
      value={position}
      options={titles.map((name, at) => [at, `${at + 1} of ${titles.length}: ${revealHidden(name.slice(0, 200))}`])}
      // It is drawn anew with each part.
      autoFocus={chosen !== undefined}
      onChange={setChosen}
    />
  );
  return <PartView key={position} session={session} position={position} footer={{ partChoice, savePart }} />;
}

interface ViewerProps {
  reference: Pick<ContentRef, "id" | "bytes" | "shortened">;
  title: string;
  /** What a citation points at. */
  span?: Span;
  onClose(): void;
}

export function Viewer({ reference: { id, bytes, shortened }, title, span, onClose }: ViewerProps): ReactNode {
  const session = useSession(id, span);
  const subtitle = (
    <>
      <ResultId id={id} /> · {formatBytes(bytes)}
      {shortened && " · This is all of it. The model was sent only part."}
    </>
  );
  return (
    <Modal title={revealHidden(title)} subtitle={subtitle} onClose={onClose}>
      {session.status === "ready" ? (
        <SessionView session={session.value} />
      ) : (
        <Pending error={session.status === "failed" ? session.error : undefined} />
      )}
    </Modal>
  );
}
