import "./markdown.css";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { Blocks as BlockList } from "./block.tsx";
import { type Blocks, finishBlocks, growBlocks } from "./blocks.ts";

/** How many times as long as a costly lexing took the window is then left alone. */
const REST_FACTOR = 4;

/**
 * Markdown as React elements. No HTML is ever parsed, and nothing is fetched.
 * A huge open block, such as a list of a thousand items, is redrawn less often, so that Stop and typing stay quick.
 */
export function Markdown({ text, isStreaming }: { text: string; isStreaming: boolean }): ReactNode {
  const cache = useRef<{ blocks: Blocks; restUntil: number } | null>(null);
  const [wakeUps, setWakeUps] = useState(0);

  const { blocks, isBehind } = useMemo(() => {
    const start = performance.now();
    const last = cache.current;
    if (last && isStreaming && start < last.restUntil) return { blocks: last.blocks, isBehind: true };
    const blocks = (isStreaming ? growBlocks : finishBlocks)(last?.blocks ?? null, text);
    const cost = performance.now() - start;
    cache.current = { blocks, restUntil: start + cost * (1 + REST_FACTOR) };
    return { blocks, isBehind: false };
  }, [text, isStreaming, wakeUps]);

  useEffect(() => {
    if (!isBehind) return;
    const timer = setTimeout(() => setWakeUps(wakeUps + 1), (cache.current?.restUntil ?? 0) - performance.now());
    return () => clearTimeout(timer);
  }, [isBehind, wakeUps]);

  return (
    <div className="markdown">
      <BlockList tokens={blocks.tokens} isOpen={isStreaming} />
    </div>
  );
}
