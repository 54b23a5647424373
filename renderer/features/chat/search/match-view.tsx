import { type ReactNode, useEffect, useRef, useState } from "react";
import { rangesIn } from "../../../../shared/search.ts";
import { reveal } from "../messages/use-follow.ts";
import { SnippetText } from "./snippet-text.tsx";
import type { Match } from "./store.ts";

/** A match may run across elements, such as the coloured pieces of some code. */
function rangesOf(message: Element, pattern: RegExp): Range[] {
  const pieces: { node: Node; start: number }[] = [];
  let text = "";
  for (const block of message.querySelectorAll(":scope > :is(.markdown, .bubble)")) {
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.parentElement?.closest(".picture-header, .picture-body, .picture > .callout")) continue;
      if (!node.previousSibling && node.parentElement?.matches("p, li, td, th, h1, h2, h3, h4, pre > code"))
        text += "\n";
      pieces.push({ node, start: text.length });
      text += node.textContent;
    }
  }
  return Array.from(rangesIn(text, pattern), ([from, to]) => {
    const range = new Range();
    const [first, last] = [from, to - 1].map((offset) => pieces.findLast(({ start }) => start <= offset));
    if (first) range.setStart(first.node, from - first.start);
    if (last) range.setEnd(last.node, to - last.start);
    return range;
  });
}

/** Highlights a match in its message, or quotes it where it is not in view: in a result, or deep in a long text. */
export function MatchView({ match }: { match: Match }): ReactNode {
  const ref = useRef<HTMLParagraphElement>(null);
  const [isInText, setInText] = useState(!match.contentId);

  useEffect(() => {
    const message = ref.current?.closest(".message");
    if (!message?.parentElement) return;
    const messages = message.parentElement.children;
    const paint = (): Range | undefined => {
      const found = match.contentId ? undefined : rangesOf(message, match.pattern)[match.nth];
      // The source of a picture is there to be counted, but out of sight.
      const current = found?.startContainer.parentElement?.closest("[hidden]") ? undefined : found;
      CSS.highlights.set(
        "match",
        new Highlight(...[...messages].flatMap((it) => rangesOf(it, match.pattern).slice(0, 200))),
      );
      CSS.highlights.set("current-match", current ? new Highlight(current) : new Highlight());
      setInText(current !== undefined);
      return current;
    };
    const current = paint();
    const frame = requestAnimationFrame(() => ref.current && reveal(message, current ?? ref.current));
    // Code is coloured a moment later, in new nodes.
    const observer = new MutationObserver(paint);
    observer.observe(message, { childList: true, subtree: true });
    return () => {
      cancelAnimationFrame(frame);
      observer.disconnect();
      CSS.highlights.clear();
    };
  }, [match]);

  return (
    <p ref={ref} className="inset match-quote" hidden={isInText}>
      <span className="hint">{match.contentId ? "In a result or attachment above" : "In this message's text"}</span>
      {!isInText && <SnippetText snippet={match.snippet} />}
    </p>
  );
}
