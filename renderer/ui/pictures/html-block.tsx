import "./pictures.css";
import { AppWindow } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button } from "../button.tsx";
import { CopyButton } from "../copy-button.tsx";
import { Code } from "../markdown/code-block.tsx";
import { PictureFrame } from "./picture-frame.ts";

/** A page runs scripts, so it starts only when a person asks, and ends when they ask again. */
export function HtmlBlock({ source, isOpen }: { source: string; isOpen: boolean }): ReactNode {
  const [isRunning, setRunning] = useState(false);
  const place = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!isRunning || !place.current) return;
    const frame = new PictureFrame("preview", place.current);
    frame.element.title = "Preview of the page";
    frame.listen(() => document.activeElement === frame.element && place.current?.focus());
    void frame.send(source);
    return () => frame.remove();
  }, [isRunning, source]);

  return (
    <div className="inset code-block picture" dir="ltr">
      <div className="row picture-header">
        <span className="hint truncate">{isRunning ? "A page written by the model. It has no network." : "html"}</span>
        <Button
          variant="quiet"
          icon={AppWindow}
          aria-expanded={isRunning}
          disabled={isOpen}
          onClick={() => setRunning(!isRunning)}
        >
          Preview
        </Button>
        <CopyButton text={source} label="Copy code" />
      </div>
      {/* A page can send its Escape at any time, so the focus goes where a key presses nothing. */}
      {isRunning ? (
        <div ref={place} className="picture-preview" tabIndex={-1} />
      ) : (
        <Code code={source} language="html" isOpen={isOpen} />
      )}
      {isRunning && <p hidden>{source}</p>}
    </div>
  );
}
