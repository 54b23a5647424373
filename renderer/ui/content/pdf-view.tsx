import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import { useLoaded } from "../../bridge/use-loaded.ts";
import { IconButton } from "../button.tsx";
import { Callout } from "../callout.tsx";
import { Loading } from "../states.tsx";
import { type OpenPdf, openPdf, type PdfPage, renderPage } from "./pdf-document.ts";

function Sheet({ page: { number, image, text } }: { page: PdfPage }): ReactNode {
  const draw = useCallback(
    (canvas: HTMLCanvasElement | null) => canvas?.getContext("2d")?.drawImage(image, 0, 0),
    [image],
  );
  return (
    <>
      <canvas
        ref={draw}
        className="pdf-sheet"
        width={image.width}
        height={image.height}
        role="img"
        aria-label={`Page ${number} of the PDF`}
      />
      <p className="visually-hidden">{text}</p>
    </>
  );
}

function Pages({ pdf }: { pdf: OpenPdf }): ReactNode {
  const [wanted, setWanted] = useState(1);
  const page = useLoaded(useCallback(async () => renderPage(await pdf.document, wanted), [pdf, wanted]));
  if (page.status === "loading") return <Loading />;
  if (page.status === "failed") return <Callout tone="warning">{`This PDF could not be shown: ${page.error}`}</Callout>;
  const { number, count } = page.value;
  return (
    <div className="stack pdf">
      {count > 1 && (
        <div className="row hint">
          <IconButton
            icon={ChevronLeft}
            label="Previous page"
            disabled={wanted === 1}
            onClick={() => setWanted(wanted - 1)}
          />
          <span role="status">
            Page {number} of {count}
          </span>
          <IconButton
            icon={ChevronRight}
            label="Next page"
            disabled={wanted === count}
            onClick={() => setWanted(wanted + 1)}
          />
        </div>
      )}
      <Sheet key={number} page={page.value} />
    </div>
  );
}

export function PdfView({ base64 }: { base64: string }): ReactNode {
  const [pdf, setPdf] = useState<OpenPdf | null>(null);
  useEffect(() => {
    const opened = openPdf(base64);
    setPdf(opened);
    return opened.close;
  }, [base64]);
  return pdf ? <Pages pdf={pdf} /> : <Loading />;
}
