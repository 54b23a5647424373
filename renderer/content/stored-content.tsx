import { type ReactNode, useCallback } from "react";
import type { ContentRef } from "../../shared/content.ts";
import { request } from "../bridge/request.ts";
import { useLoaded } from "../bridge/use-loaded.ts";
import { InlineError } from "../ui/callout.tsx";
import { formatBytes } from "../ui/format.ts";
import { Loading } from "../ui/states.tsx";
import { ContentView } from "./content-view.tsx";

interface StoredContentProps {
  reference: ContentRef;
  /** The server that it came from. */
  server?: string | null;
  /** The tool or resource, as the viewer's title. */
  name?: string;
}

/** A result or an attachment, fetched from the store when it is first looked at. */
export function StoredContent({ reference: { id, bytes, shortened }, server }: StoredContentProps): ReactNode {
  const content = useLoaded(useCallback(() => request("content.get", { id }), [id]));
  if (content.status === "loading") return <Loading />;
  if (content.status === "failed") return <InlineError error={content.error} />;
  return (
    <div className="stack">
      {shortened && (
        <p className="hint">The model was sent a shortened version. All {formatBytes(bytes)} are kept here.</p>
      )}
      <ContentView content={content.value} server={server} />
    </div>
  );
}
