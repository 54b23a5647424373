import { PICTURE_LIMITS } from "../../../../shared/pictures.ts";
import type { Drawing, DrawRequest } from "../drawing.ts";
import { cleanSvg } from "./clean-svg.ts";
import { library } from "./libraries.ts";
import { seriesColours } from "./palette.ts";

export async function drawDiagram({ source, theme }: DrawRequest): Promise<Drawing> {
  const { colours, font, isDark } = theme;
  const mermaid = await library("mermaid");
  const series = seriesColours(theme);
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: "strict",
    maxTextSize: PICTURE_LIMITS.sourceCharacters,
    theme: "base",
    fontFamily: font,
    flowchart: { minNodeWidth: 40, wrappingWidth: 180, nodeSpacing: 32, rankSpacing: 36 },
    sequence: { mirrorActors: false, width: 110, height: 40 },
    gantt: { useWidth: 720 },
    // Few programs but browsers understand them in a saved file.
    output: { cssVariables: false },
    themeVariables: {
      darkMode: isDark,
      fontFamily: font,
      fontSize: "13px",
      radius: 6,
      nodePaddingX: 28,
      nodePaddingY: 18,
      background: colours.canvas,
      primaryColor: colours["accent-wash"],
      primaryBorderColor: series[0],
      primaryTextColor: colours.text,
      secondaryColor: colours.line,
      tertiaryColor: colours.sunken,
      tertiaryBorderColor: colours["line-strong"],
      textColor: colours.text,
      lineColor: colours["text-muted"],
      noteBkgColor: colours.sunken,
      noteBorderColor: colours["line-strong"],
      noteTextColor: colours["text-soft"],
      pieOpacity: 1,
      pieStrokeColor: colours.canvas,
      pieOuterStrokeColor: colours.canvas,
      pieSectionTextColor: colours.canvas,
      pieTitleTextSize: "15px",
      pieSectionTextSize: "13px",
      pieLegendTextSize: "13px",
      cScale: series,
      git: series.slice(0, 8),
      plotColorArray: series,
      ...Object.fromEntries(series.map((colour, at) => [`pie${at + 1}`, colour])),
    },
  });
  const { svg, diagramType } = await mermaid.render("diagram", source).catch((error) => {
    if (!String(error?.message).startsWith("No diagram type detected")) throw error;
    throw new Error('It does not begin with a type of diagram that Mermaid knows, such as "flowchart".');
  });
  const drawing = cleanSvg(svg, colours.canvas);
  return { ...drawing, name: drawing.name || diagramType.replace(/-v\d$/, "") };
}
