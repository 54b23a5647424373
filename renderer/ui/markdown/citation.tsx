import "./citation.css";
import { Unlink } from "lucide-react";
import { type MouseEvent, type ReactNode, use, useCallback, useMemo, useState } from "react";
import {
  type Citation,
  citationOf,
  citationText,
  type Extent,
  MALFORMED,
  NO_SUCH_RESULT,
  spanProblem,
  spanText,
} from "../../../shared/citations.ts";
import type { ContentOrigin } from "../../../shared/content.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { request } from "../../bridge/request.ts";
import { useLoaded } from "../../bridge/use-loaded.ts";
import { ChatIdContext } from "../chat-id.ts";
import { onDemand } from "../on-demand.tsx";

const Viewer = onDemand(async () => (await import("../viewer/viewer.tsx")).Viewer);

/** A result never changes, so it is measured once however often it is cited. */
const extents = new Map<string, Promise<Extent>>();

function extentOf(id: string): Promise<Extent> {
  const known = extents.get(id);
  if (known) return known;
  const extent = import("../viewer/start-reader.ts").then(({ measure }) => measure(id));
  extents.set(id, extent);
  extent.catch(() => extents.delete(id));
  return extent;
}

type Target = { origin: ContentOrigin } | { problem: string };

async function targetOf(chatId: string | null, { id, span }: Citation): Promise<Target> {
  const origin = await request("content.origin", { id });
  if (!chatId || origin?.chatId !== chatId) return { problem: NO_SUCH_RESULT };
  const problem = span && spanProblem(span, await extentOf(id));
  return problem ? { problem } : { origin };
}

function titleOf({ server, name }: ContentOrigin): string {
  return [server, name].filter(Boolean).join(" · ");
}

function Nowhere({ address, problem, children }: CitationProps & { problem: string }): ReactNode {
  return (
    <span className="citation-nowhere" title={revealHidden(address)}>
      <bdi>{children}</bdi>{" "}
      <small>
        <Unlink />
        Points nowhere: {problem}
      </small>
    </span>
  );
}

function Cited({ address, citation, children }: CitationProps & { citation: Citation }): ReactNode {
  const chatId = use(ChatIdContext);
  const target = useLoaded(useCallback(() => targetOf(chatId, citation), [chatId, citation]));
  const [isViewing, setViewing] = useState(false);
  // It is no link until it is known to lead somewhere.
  if (target.status !== "ready")
    return (
      <span title={target.status === "failed" ? target.error : undefined}>
        <bdi>{children}</bdi>
        {target.status === "failed" && <span className="link-host"> (this citation could not be checked)</span>}
      </span>
    );
  if ("problem" in target.value)
    return (
      <Nowhere address={address} problem={target.value.problem}>
        {children}
      </Nowhere>
    );
  const { origin } = target.value;
  const { span } = citation;

  function open(event: MouseEvent): void {
    event.preventDefault();
    if (event.button < 2) setViewing(true);
  }

  return (
    <>
      <a
        className="link citation"
        // A fragment, so that no way of following it can leave the window.
        href={`#${address}`}
        title={revealHidden(`${titleOf(origin)}${span ? `, ${spanText(span)}` : ""}`)}
        aria-haspopup="dialog"
        draggable={false}
        onClick={open}
        onAuxClick={open}
      >
        <bdi>{children}</bdi>
      </a>
      {isViewing && (
        <span className="citation-viewer">
          <Viewer reference={origin} title={titleOf(origin)} span={span} onClose={() => setViewing(false)} />
        </span>
      )}
    </>
  );
}

interface CitationProps {
  address: string;
  /** Without words of its own, it says where it leads. */
  children: ReactNode;
}

/** A link to a result of this chat, or to a line or row of one. */
export function CitationLink({ address, children }: CitationProps): ReactNode {
  const citation = useMemo(() => citationOf(address), [address]);
  return citation ? (
    <Cited key={address} address={address} citation={citation}>
      {children ?? citationText(citation)}
    </Cited>
  ) : (
    <Nowhere address={address} problem={MALFORMED}>
      {children ?? revealHidden(address)}
    </Nowhere>
  );
}
