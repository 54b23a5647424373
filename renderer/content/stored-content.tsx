import "./content.css";
import { type ReactNode, useCallback } from "react";
import type { ContentRef } from "../../shared/content.ts";
import { request } from "../bridge/request.ts";
import { useLoaded } from "../bridge/use-loaded.ts";
import { InlineError } from "../ui/callout.tsx";
import { formatBytes } from "../ui/format.ts";
import { ItemsInPortions } from "../ui/portions.tsx";
import { Loading } from "../ui/states.tsx";
import { ContentBlockView, JsonBox } from "./content-block.tsx";

/** A result or an attachment, fetched from the store when it is first looked at. */
export function StoredContent({ reference: { id, bytes, shortened } }: { reference: ContentRef }): ReactNode {
  const content = useLoaded(useCallback(() => request("content.get", { id }), [id]));
  if (content.status === "loading") return <Loading />;
  if (content.status === "failed") return <InlineError error={content.error} />;
  const { blocks, structured } = content.value;
  return (
    <div className="stack">
      {shortened && (
        <p className="hint">The model was sent a shortened version. All {formatBytes(bytes)} are kept here.</p>
      )}
      <ItemsInPortions items={blocks} portion={25}>
        {(block, position) => <ContentBlockView key={position} block={block} />}
      </ItemsInPortions>
      {structured !== undefined && <JsonBox caption="Structured content" value={structured} />}
      {blocks.length === 0 && structured === undefined && <p className="muted">The server returned no content.</p>}
    </div>
  );
}
