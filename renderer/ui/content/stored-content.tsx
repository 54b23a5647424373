import { Maximize2, Table2, Text } from "lucide-react";
import { type ReactNode, useCallback, useMemo, useState } from "react";
import type { ContentRef } from "../../../shared/content.ts";
import { formatBytes } from "../../../shared/format.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { request } from "../../bridge/request.ts";
import { useLoaded } from "../../bridge/use-loaded.ts";
import { Button } from "../button.tsx";
import { InlineError } from "../callout.tsx";
import { onDemand } from "../on-demand.tsx";
import { Loading } from "../states.tsx";
import { ContentView } from "./content-view.tsx";
import { ResultId } from "./result-id.tsx";
import { SmallTable, smallTableIn } from "./small-table.tsx";

const Viewer = onDemand(async () => (await import("../viewer/viewer.tsx")).Viewer);

// Anything larger stays in the store until the viewer is opened.
const MOST_INLINE_BYTES = 500_000;
const MOST_INLINE_MEDIA_BYTES = 8_000_000;

interface StoredContentProps {
  reference: ContentRef;
  /** The server that it came from. */
  server?: string | null;
  /** The tool or resource, as the viewer's title. Without one, only long content offers the viewer. */
  name?: string;
}

/** A result or an attachment, fetched from the store when it is first looked at. */
export function StoredContent({ reference, server, name }: StoredContentProps): ReactNode {
  const { id, bytes, shortened, hasMedia, preview } = reference;
  const [isViewing, setViewing] = useState(false);
  const [wantsText, setWantsText] = useState(false);
  const isLarge = bytes > (hasMedia ? MOST_INLINE_MEDIA_BYTES : MOST_INLINE_BYTES);
  const load = useCallback(() => request("content.get", { id }), [id]);
  const content = useLoaded(isLarge ? null : load);
  const table = useMemo(() => name && content.status === "ready" && smallTableIn(content.value), [name, content]);
  const title = [server, name].filter(Boolean).join(" · ") || "Stored content";

  function inline(): ReactNode {
    if (isLarge) return <pre className="code-box muted">{revealHidden(preview)}…</pre>;
    if (content.status === "loading") return <Loading />;
    if (content.status === "failed") return <InlineError error={content.error} />;
    return table && !wantsText ? <SmallTable table={table} /> : <ContentView content={content.value} server={server} />;
  }

  return (
    <div className="stack stored-content">
      {(name || isLarge || shortened) && (
        <div className="row">
          <Button variant={isLarge ? "plain" : "quiet"} icon={Maximize2} onClick={() => setViewing(true)}>
            Open in viewer
          </Button>
          {table && (
            <Button variant="quiet" icon={wantsText ? Table2 : Text} onClick={() => setWantsText(!wantsText)}>
              {wantsText ? "Show as table" : "Show as text"}
            </Button>
          )}
          <ResultId id={id} />
        </div>
      )}
      {shortened && (
        <p className="hint">The model was sent a shortened version. All {formatBytes(bytes)} are kept here.</p>
      )}
      {inline()}
      {isViewing && <Viewer reference={reference} title={title} onClose={() => setViewing(false)} />}
    </div>
  );
}
