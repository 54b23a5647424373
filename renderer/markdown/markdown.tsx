import "./markdown.css";
import { type ReactNode, useMemo, useRef } from "react";
import { Blocks as BlockList } from "./block.tsx";
import { type Blocks, finishBlocks, growBlocks } from "./blocks.ts";

/** Markdown as React elements. No HTML is ever parsed, and nothing is fetched. */
export function Markdown({ text, isStreaming }: { text: string; isStreaming: boolean }): ReactNode {
  const cache = useRef<Blocks | null>(null);
  const { tokens } = useMemo(() => {
    cache.current = (isStreaming ? growBlocks : finishBlocks)(cache.current, text);
    return cache.current;
  }, [text, isStreaming]);
  return (
    <div className="markdown">
      <BlockList tokens={tokens} />
    </div>
  );
}
