import "./calls.css";
import { type ReactNode, useCallback, useState } from "react";
import type { ContentRef } from "../../../shared/content.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { request } from "../../bridge/request.ts";
import { useLoaded } from "../../bridge/use-loaded.ts";
import { InlineError } from "../callout.tsx";
import { positioned } from "../positioned.ts";
import { WhenSeen } from "./when-seen.tsx";

const MOST_IMAGES = 8;
/** Of a larger result, only the scaled copy of its first image is loaded. */
const MOST_BYTES = 4_000_000;

async function sourcesOf(id: string, bytes: number): Promise<string[]> {
  if (bytes > MOST_BYTES) return [(await request("content.picture", { id })) ?? []].flat();
  const { blocks } = await request("content.get", { id });
  return blocks.flatMap((block) => {
    if (block.type !== "image" && block.type !== "resource") return [];
    const type = /^image\/[\w.+-]+/.exec(block.mimeType?.toLowerCase() ?? "")?.[0];
    const data = block.type === "image" ? block.data : block.blob;
    return type && data ? [`data:${type};base64,${data}`] : [];
  });
}

function Picture({ source, alt }: { source: string; alt: string }): ReactNode {
  const [isBroken, setBroken] = useState(false);
  if (isBroken) return <p className="hint">An image could not be decoded.</p>;
  return <img alt={alt} src={source} onError={() => setBroken(true)} />;
}

interface CallImagesProps {
  result: ContentRef;
  tool: string;
}

function Images({ result: { id, bytes }, tool }: CallImagesProps): ReactNode {
  const sources = useLoaded(useCallback(() => sourcesOf(id, bytes), [id, bytes]));
  if (sources.status === "loading") return <div className="images-placeholder" />;
  if (sources.status === "failed") return <InlineError error={sources.error} />;
  const more = sources.value.length - MOST_IMAGES;
  return (
    <div className="call-images">
      {positioned(sources.value.slice(0, MOST_IMAGES)).map(([position, source]) => (
        <Picture key={position} source={source} alt={`From ${revealHidden(tool)}`} />
      ))}
      {more > 0 && <p className="hint">Open the call for {more} more.</p>}
    </div>
  );
}

/** A result's images, under the call's closed line. */
export function CallImages(props: CallImagesProps): ReactNode {
  return (
    <WhenSeen className="images-placeholder">
      <Images {...props} />
    </WhenSeen>
  );
}
