import "./resources.css";
import { type ReactNode, useCallback } from "react";
import type { Resource } from "../../../../shared/catalogue.ts";
import type { Preview } from "../../../../shared/drafts.ts";
import { useLoaded } from "../../../bridge/use-loaded.ts";
import { readPreview } from "../../../state/resources.ts";
import { Callout, InlineError } from "../../../ui/callout.tsx";
import { ContentView } from "../../../ui/content/content-view.tsx";
import { Loading } from "../../../ui/states.tsx";
import { costOf } from "./describe.ts";

export function PreviewContent({
  resource,
  preview,
}: {
  resource: Pick<Resource, "server" | "uri">;
  preview: Preview;
}): ReactNode {
  const { content, shortened, problems } = preview;
  return (
    <div className="stack resource-preview">
      <p className="hint">
        About {costOf(preview)}
        {shortened && ". The model gets the start, and can look up the rest."}
      </p>
      {problems.length > 0 && <Callout tone="warning">{problems.join("\n")}</Callout>}
      <ContentView content={content} server={resource.server} uri={resource.uri} />
    </div>
  );
}

/** Reads the resource as it is now. Give it a key, or the last resource shows until the next has arrived. */
export function ResourcePreview({ resource }: { resource: Resource }): ReactNode {
  const { server, uri } = resource;
  const preview = useLoaded(useCallback(() => readPreview({ server, uri }), [server, uri]));
  if (preview.status === "loading") return <Loading label="Reading…" />;
  if (preview.status === "failed") return <InlineError error={preview.error} />;
  return <PreviewContent resource={resource} preview={preview.value} />;
}
