import "./content.css";
import type { ReactNode } from "react";
import type { Content } from "../../../shared/content.ts";
import { ItemsInPortions } from "../portions.tsx";
import { ContentBlockView, JsonBox } from "./content-block.tsx";

interface ContentViewProps {
  content: Content;
  /** Where its links can be read. Without one they are only shown. */
  server?: string | null;
  /** The resource that this is the content of, whose address need not be repeated. */
  uri?: string;
}

export function ContentView({ content: { blocks, structured }, server, uri }: ContentViewProps): ReactNode {
  return (
    <>
      <ItemsInPortions items={blocks} portion={25}>
        {(block, position) => <ContentBlockView key={position} block={block} server={server} knownUri={uri} />}
      </ItemsInPortions>
      {structured !== undefined && <JsonBox caption="Structured content" value={structured} />}
      {blocks.length === 0 && structured === undefined && <p className="muted">The server returned no content.</p>}
    </>
  );
}
