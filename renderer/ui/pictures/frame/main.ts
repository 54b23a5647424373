// The script of every picture frame. It is built by itself, and never runs in the window's own page.
import { messageOf } from "../../../../shared/errors.ts";
import type { PicturePage } from "../../../../shared/pictures.ts";
import type { DrawReply, DrawRequest } from "../drawing.ts";
import { drawChart } from "./chart.ts";
import { drawDiagram } from "./diagram.ts";
import { drawImage } from "./image.ts";
import { showDrawings } from "./show.ts";

const DRAWERS = { "vega-lite": drawChart, mermaid: drawDiagram, svg: drawImage };

async function draw(request: DrawRequest): Promise<void> {
  const reply: DrawReply = await Promise.try(DRAWERS[request.kind], request).then(
    (drawing) => ({ drawing }),
    (error) => ({ error: messageOf(error) }),
  );
  parent.postMessage(reply, "*");
}

/** The page takes this one's place, under the same policy. */
function preview(html: string): void {
  document.open();
  document.write(html);
  // So that Escape leads out of the frame, as it does out of everything else.
  addEventListener("keydown", ({ key }) => key === "Escape" && parent.postMessage("escape", "*"));
  document.close();
}

const page = location.pathname.slice(1) as PicturePage;
const handle = page === "show" ? showDrawings() : { draw, preview }[page];
// Any frame in the window can send this one a message.
addEventListener("message", ({ source, data }) => source === parent && handle(data));
