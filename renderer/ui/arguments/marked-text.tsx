import "../markdown/code-block.css";
import { createContext, Fragment, type ReactNode, use, useEffect, useMemo, useState } from "react";
import { revealHidden, visibleJson } from "../../../shared/hidden-characters.ts";
import { describeSources } from "../../../shared/rule-text.ts";
import type { Mark } from "../../../shared/trust.ts";
import { highlight, type Span } from "../markdown/highlighter.ts";
import { positioned } from "../positioned.ts";
import { VisibleText } from "../visible-text.tsx";
import { splitMarked } from "./split-marked.ts";

const LONGEST_COLOURED = 20_000;
const SHORTEST_MARKED_LINE = 4;
const MOST_MARKED_LINES = 500;

/** The text that the arguments below took from other sources. */
export const Marks = createContext<Mark[]>([]);

interface TextProps {
  text: string;
  isJson?: boolean;
}

function useMarks(isJson?: boolean): Mark[] {
  return use(Marks).map((mark) => (isJson ? { ...mark, text: visibleJson(mark.text).slice(1, -1) } : mark));
}

/** The text shows at once, and its colours follow. */
function useColours(code: string, language?: string | null): Span[] | null {
  const [coloured, setColoured] = useState<{ code: string; spans: Span[] } | null>(null);
  useEffect(() => {
    if (!language || code.length > LONGEST_COLOURED) return;
    const leaving = new AbortController();
    void highlight({ code, language }, leaving.signal).then((spans) => {
      // What a person approves must not depend on a grammar giving back every character.
      if (!leaving.signal.aborted && spans?.map(({ text }) => text).join("") === code) setColoured({ code, spans });
    });
    return () => leaving.abort();
  }, [code, language]);
  return language && coloured?.code === code ? coloured.spans : null;
}

function spansBetween(spans: Span[], start: number, end: number): Span[] {
  let position = 0;
  return spans.flatMap(({ kind, text }) => {
    const part = text.slice(Math.max(0, start - position), Math.max(0, end - position));
    position += text.length;
    return part ? { kind, text: part } : [];
  });
}

/** Underlines what was copied, and adds nothing between its characters. `SourceLabel` says where it came from. */
export function UnderlinedText({ text, isJson, language }: TextProps & { language?: string | null }): ReactNode {
  const colours = useColours(text, language);
  let position = 0;
  return positioned(splitMarked(text, useMarks(isJson))).map(([key, { text, sources }]) => {
    position += text.length;
    const spans = colours ? spansBetween(colours, position - text.length, position) : [{ kind: "", text }];
    const drawn = positioned(spans).map(([key, { kind, text }]) =>
      kind ? (
        <span key={key} className={kind}>
          <VisibleText text={text} />
        </span>
      ) : (
        <VisibleText key={key} text={text} />
      ),
    );
    if (sources.length === 0) return <Fragment key={key}>{drawn}</Fragment>;
    const source = revealHidden(describeSources(sources));
    return (
      <mark key={key} className="from-source" data-source={source} title={`Copied from ${source}`}>
        {drawn}
      </mark>
    );
  });
}

/** For a diff, which draws its text a line at a time. */
export function MarksByLine({ children }: { children: ReactNode }): ReactNode {
  const marks = use(Marks);
  const lines = useMemo(() => {
    const all = marks.flatMap(({ text, source }) => text.split("\n").map((line) => ({ text: line.trim(), source })));
    return all.filter(({ text }) => text.length >= SHORTEST_MARKED_LINE).slice(0, MOST_MARKED_LINES);
  }, [marks]);
  return <Marks value={lines}>{children}</Marks>;
}

/** Stands beside a value. The style sheet draws it, so that it is never selected or copied with the value. */
export function SourceLabel({ text, isJson }: TextProps): ReactNode {
  const sources = new Set(useMarks(isJson).flatMap((mark) => (text.includes(mark.text) ? mark.source : [])));
  return sources.size > 0 && <span className="source-label" data-from={revealHidden(describeSources([...sources]))} />;
}
