import { createContext, Fragment, type ReactNode, use } from "react";
import { revealHidden, visibleJson } from "../../../shared/hidden-characters.ts";
import { describeSources } from "../../../shared/rule-text.ts";
import type { Mark } from "../../../shared/trust.ts";
import { positioned } from "../positioned.ts";
import { VisibleText } from "../visible-text.tsx";
import { splitMarked } from "./split-marked.ts";

/** The text that the arguments below took from other sources. */
export const Marks = createContext<Mark[]>([]);

/** The source's name is drawn by the style sheet, so that it is never selected or copied as part of the argument. */
export function MarkedText({ text, isJson }: { text: string; isJson?: boolean }): ReactNode {
  const marks = use(Marks).map((mark) => (isJson ? { ...mark, text: visibleJson(mark.text).slice(1, -1) } : mark));
  return positioned(splitMarked(text, marks)).map(([key, { text, sources }]) =>
    sources.length === 0 ? (
      <Fragment key={key}>
        <VisibleText text={text} />
      </Fragment>
    ) : (
      <mark key={key} className="from-source" data-source={revealHidden(describeSources(sources))}>
        <VisibleText text={text} />
      </mark>
    ),
  );
}
