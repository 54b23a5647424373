import "./pictures.css";
import { ChartColumn, CodeXml, Download, Image, Maximize2, RotateCw, Workflow } from "lucide-react";
import { type CSSProperties, type ReactNode, use, useEffect, useRef, useState } from "react";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { request } from "../../bridge/request.ts";
import { Button, IconButton } from "../button.tsx";
import { Callout } from "../callout.tsx";
import { ChatIdContext } from "../chat-id.ts";
import { CopyButton } from "../copy-button.tsx";
import { Code } from "../markdown/code-block.tsx";
import { onDemand } from "../on-demand.tsx";
import { Loading } from "../states.tsx";
import { reportFailure } from "../toasts.tsx";
import type { Drawing, PictureKind } from "./drawing.ts";
import { DrawingView } from "./drawing-view.tsx";
import { useDrawing, useWidthInSight } from "./use-drawing.ts";

const EnlargedPicture = onDemand(async () => (await import("./enlarged-picture.tsx")).EnlargedPicture);

const KINDS = {
  "vega-lite": { noun: "Chart", icon: ChartColumn, language: "json" },
  mermaid: { noun: "Diagram", icon: Workflow, language: "" },
  svg: { noun: "Image", icon: Image, language: "xml" },
};
/** The room that is kept for a picture until its size is known. Most charts are drawn to fill it exactly. */
const HEIGHT = 300;
const OUTLINES_KEPT = 200;

type Outline = Omit<Drawing, "svg" | "background">;

/** By source, so that a picture keeps its room and its name out of sight, and when its chat is opened again. */
const outlines = new Map<string, Outline>();

function remember(source: string, { width, height, name, note }: Outline): void {
  outlines.set(source, { width, height, name, note });
  if (outlines.size > OUTLINES_KEPT) outlines.delete(outlines.keys().next().value ?? "");
}

function roomFor(outline: Outline | undefined, isChart: boolean): CSSProperties {
  if (!outline || (isChart && outline.height === HEIGHT)) return { height: HEIGHT };
  // It shrinks with the column, and never grows past its own size.
  return { "--height": `${outline.height}px`, aspectRatio: outline.width / outline.height } as CSSProperties;
}

export function pictureKindOf(language: string): PictureKind | undefined {
  if (language === "vegalite") return "vega-lite";
  return Object.hasOwn(KINDS, language) ? (language as PictureKind) : undefined;
}

interface PictureProps {
  kind: PictureKind;
  source: string;
  /** The model is still writing it. */
  isOpen: boolean;
}

export function Picture({ kind, source, isOpen }: PictureProps): ReactNode {
  const { noun, icon: Icon, language } = KINDS[kind];
  const chatId = use(ChatIdContext);
  const ref = useRef<HTMLElement>(null);
  const width = useWidthInSight(ref);
  const [showsSource, setShowsSource] = useState(false);
  const [isEnlarged, setEnlarged] = useState(false);
  const picture = { chatId, kind, source };
  const { drawn, error, retry } = useDrawing(
    { ...picture, room: { width, height: HEIGHT } },
    !isOpen && !showsSource && width > 0,
  );
  const drawing = drawn?.drawing;
  useEffect(() => drawing && remember(source, drawing), [source, drawing]);

  const outline = drawing ?? (isOpen ? undefined : outlines.get(source));
  const label = outline?.name ? `${noun}: ${revealHidden(outline.name)}` : noun;
  const save = ({ name, svg }: Drawing): unknown =>
    request("desktop.saveFile", { name: `${name.slice(0, 60) || noun.toLowerCase()}.svg`, data: svg }).catch(
      reportFailure,
    );

  return (
    <figure ref={ref} className="inset code-block picture" dir="ltr" aria-label={label}>
      <div className="row picture-header">
        <Icon />
        <span className="hint truncate">{(!error && outline?.note) || noun}</span>
        {error ? (
          <IconButton icon={RotateCw} label="Try again" onClick={retry} />
        ) : (
          <Button
            variant="quiet"
            icon={CodeXml}
            aria-expanded={showsSource}
            onClick={() => setShowsSource(!showsSource)}
          >
            Source
          </Button>
        )}
        {error || showsSource ? (
          <CopyButton text={source} label="Copy code" />
        ) : (
          <>
            <Button variant="quiet" icon={Download} disabled={!drawing} onClick={() => drawing && save(drawing)}>
              Save
            </Button>
            <IconButton icon={Maximize2} label="Enlarge" disabled={!drawing} onClick={() => setEnlarged(true)} />
          </>
        )}
      </div>
      {error && (
        <Callout tone="warning" title={`This ${noun.toLowerCase()} could not be drawn`}>
          <p className="wrap picture-error">{revealHidden(error)}</p>
        </Callout>
      )}
      {error || showsSource ? (
        <Code code={source} language={language} isOpen={isOpen} />
      ) : (
        <div className="picture-body" data-kind={kind} style={{ background: drawing?.background }}>
          <div className="picture-room" style={roomFor(outline, kind === "vega-lite")}>
            {drawn && <DrawingView drawn={drawn} label={label} />}
            {!drawn && width > 0 && <Loading label={isOpen ? "Writing…" : "Drawing…"} />}
          </div>
        </div>
      )}
      {!error && !showsSource && !isOpen && <p hidden>{source}</p>}
      {isEnlarged && (
        <EnlargedPicture {...picture} label={label} note={outline?.note} onClose={() => setEnlarged(false)} />
      )}
    </figure>
  );
}
