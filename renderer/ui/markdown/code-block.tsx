import "./code-block.css";
import { memo, type ReactNode, useEffect, useRef, useState } from "react";
import { CopyButton } from "../copy-button.tsx";
import { positioned } from "../positioned.ts";
import { highlight, type Span } from "./highlighter.ts";

const MAX_HIGHLIGHTED_LENGTH = 100_000;
const LINES_IN_PIECE = 16;
const PIECE = new RegExp(`(?:[^\\n]*\\n|[^\\n]+$){1,${LINES_IN_PIECE}}`, "g");
const NO_LANGUAGE = /^(|text|txt|plain|plaintext)$/;

/** Cuts highlighted code where `PIECE` cuts its text. */
function cutSpans(spans: Span[]): Span[][] {
  const pieces: Span[][] = [];
  let line = 0;
  for (const { kind, text: whole } of spans) {
    for (const text of whole.split(/(?<=\n)/)) {
      const index = Math.floor(line / LINES_IN_PIECE);
      pieces[index] ??= [];
      pieces[index].push({ kind, text });
      if (text.endsWith("\n")) line++;
    }
  }
  return pieces;
}

/** Code is laid out and coloured some lines at a time, so that neither costs more in a long block. */
const Piece = memo(function Piece({ text, spans }: { text: string; spans?: Span[] }): ReactNode {
  const coloured =
    spans &&
    positioned(spans).map(([key, { kind, text }]) =>
      kind ? (
        <span key={key} className={kind}>
          {text}
        </span>
      ) : (
        text
      ),
    );
  return <span className="code-piece">{coloured ?? text}</span>;
});

export function Code({ code, language, isOpen }: { code: string; language: string; isOpen: boolean }): ReactNode {
  const ref = useRef<HTMLElement>(null);
  const [coloured, setColoured] = useState<{ code: string; pieces: Span[][] } | null>(null);

  useEffect(() => {
    if (isOpen || NO_LANGUAGE.test(language) || code.length > MAX_HIGHLIGHTED_LENGTH) return;
    const elements = [...(ref.current?.children ?? [])];
    const leaving = new AbortController();
    let all: Promise<Span[][] | null> | undefined;
    const observer = new IntersectionObserver(async (entries) => {
      const inView = entries.filter(({ isIntersecting }) => isIntersecting).map(({ target }) => target);
      if (inView.length === 0) return;
      for (const element of inView) observer.unobserve(element);
      all ??= highlight({ code, language }, leaving.signal).then((spans) => spans && cutSpans(spans));
      const found = await all;
      if (!found || leaving.signal.aborted) return;
      setColoured((before) => {
        const pieces = before?.code === code ? before.pieces.slice() : [];
        for (const index of inView.map((element) => elements.indexOf(element))) pieces[index] = found[index] ?? [];
        return { code, pieces };
      });
    });
    for (const element of elements) observer.observe(element);
    return () => {
      leaving.abort();
      observer.disconnect();
    };
  }, [code, language, isOpen]);

  return (
    <pre>
      <code ref={ref}>
        {positioned(code.match(PIECE) ?? []).map(([index, text]) => (
          <Piece key={index} text={text} spans={coloured?.code === code ? coloured.pieces[index] : undefined} />
        ))}
      </code>
    </pre>
  );
}

export function languageOf(info: string): string {
  return /^[\w+#-]*/.exec(info)?.[0].toLowerCase() ?? "";
}

interface CodeBlockProps {
  code: string;
  /** What follows the opening fence. */
  info: string;
  isOpen: boolean;
}

export function CodeBlock({ code, info, isOpen }: CodeBlockProps): ReactNode {
  return (
    <div className="inset code-block" dir="ltr">
      <div className="row">
        <span className="hint truncate">{info || "text"}</span>
        <CopyButton text={code} label="Copy code" />
      </div>
      <Code code={code} language={languageOf(info)} isOpen={isOpen} />
    </div>
  );
}
