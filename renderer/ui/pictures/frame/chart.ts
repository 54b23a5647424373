import type { LoggerInterface, Spec } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import type { Config, TopLevelSpec } from "vega-lite";
import { messageOf } from "../../../../shared/errors.ts";
import { plural } from "../../../../shared/format.ts";
import { isJsonObject, type Json, type JsonObject, parseJson } from "../../../../shared/json.ts";
import { objectsIn, readChart } from "../chart-spec.ts";
import type { Drawing, DrawRequest, Size, Theme } from "../drawing.ts";
import { withoutEscapes } from "./chart-fields.ts";
import { rowsFor } from "./chart-rows.ts";
import { cleanSvg } from "./clean-svg.ts";
import { library } from "./libraries.ts";
import { seriesColours } from "./palette.ts";

const PADDING = 12;
const NARROWEST_PANEL = 170;
/** About what an axis and a legend take beside the panels. */
const GUIDES = 150;
const PANEL_GAP = 30;

function configOf(theme: Theme): Config {
  const { colours, font, isDark } = theme;
  const category = seriesColours(theme);
  const labels = { labelColor: colours["text-muted"], labelFontSize: 11 };
  const titles = { titleColor: colours["text-soft"], titleFontSize: 11, titleFontWeight: 500 } as const;
  const ramp = isDark ? ["#2b2c55", "#6d71e8", "#d3d5ff"] : ["#e6e7fc", "#7b7fe8", "#2c2e8f"];
  return {
    font,
    background: colours.canvas,
    padding: PADDING,
    view: { stroke: null },
    mark: { color: category[0] },
    text: { color: colours.text },
    rule: { color: colours["text-muted"] },
    // Vega would describe every point of a line, and then use only the first description.
    line: { aria: false },
    area: { aria: false },
    trail: { aria: false },
    arc: { stroke: colours.canvas },
    range: { category, ramp, heatmap: ramp },
    scale: { barBandPaddingInner: 0.25 },
    title: { color: colours.text, subtitleColor: colours["text-muted"], anchor: "start", fontWeight: 600, offset: 12 },
    axis: {
      ...labels,
      ...titles,
      titlePadding: 8,
      labelPadding: 4,
      gridColor: colours.line,
      domainColor: colours["line-strong"],
      tickColor: colours["line-strong"],
    },
    axisX: { labelOverlap: true, labelSeparation: 4 },
    axisTemporal: { grid: false },
    axisYQuantitative: { domain: false, ticks: false },
    legend: { ...labels, ...titles },
    header: { ...labels, ...titles, labelColor: colours["text-soft"] },
  };
}

/** Has the chart fill its room. Gives the size of the panels of one that has several. */
function fit(spec: JsonObject, room: Size): Config["view"] {
  for (const [, view] of objectsIn(spec))
    for (const side of ["width", "height"]) if (view[side] === "container") delete view[side];
  const encoding = isJsonObject(spec.encoding) ? spec.encoding : {};
  if (("mark" in spec || "layer" in spec) && !(encoding.facet || encoding.row || encoding.column)) {
    spec.width ??= room.width;
    spec.autosize ??= { type: "fit-x", contains: "padding" };
    return {};
  }
  const facet = isJsonObject(spec.facet) ? spec.facet : {};
  const wrapping = isJsonObject(encoding.facet)
    ? encoding.facet
    : (facet.field || spec.concat || Array.isArray(spec.repeat)) && spec;
  const across = Math.max(1, Math.floor((room.width - GUIDES) / NARROWEST_PANEL));
  if (wrapping) wrapping.columns ??= across;
  const isOneColumn = spec.vconcat || (!wrapping && !spec.repeat && !spec.hconcat && !encoding.column && !facet.column);
  const listed = Array.isArray(spec.hconcat) ? spec.hconcat.length : across;
  const columns = isOneColumn ? 1 : Number(wrapping ? wrapping.columns : listed) || across;
  const width = Math.max((room.width - GUIDES) / columns - PANEL_GAP, NARROWEST_PANEL / 2);
  return { continuousWidth: width, discreteWidth: width, continuousHeight: room.height / 2 };
}

/** Vega-Lite turns every category's label on its side, though most fit upright. */
function uprightLabels(spec: JsonObject, rows: JsonObject[], width: number): Config {
  const x = [...objectsIn(spec)].find(([key, { field }]) => key === "x" && field)?.[1];
  const labels = new Set(rows.map((row) => String(row[String(x?.field)] ?? "")));
  const longest = [...labels].reduce((most, { length }) => Math.max(most, length), 0);
  const fits = longest > 0 && labels.size * (longest * 6.5 + 8) < width;
  return { axisXDiscrete: { labelAngle: fits ? 0 : -45, labelOverlap: labels.size > width / 14 } };
}

function nameOf(spec: JsonObject): string {
  const title: Json | undefined = isJsonObject(spec.title) ? spec.title.text : spec.title;
  const given = [title ?? spec.description].flat().filter((line) => typeof line === "string");
  if (given.length > 0) return given.join(" ");
  const encoding = [...objectsIn(spec)].find(([key]) => key === "encoding")?.[1] ?? {};
  const fields = [encoding.y, encoding.theta, encoding.x, encoding.color].filter(isJsonObject);
  const names = fields.flatMap(({ field, aggregate }) => [field ?? aggregate].filter((it) => typeof it === "string"));
  return withoutEscapes([...new Set(names)].join(" by "));
}

/** Vega logs what goes wrong while it runs, and draws the rest as if nothing had. */
function collecting(errors: unknown[]): LoggerInterface {
  const logger = {
    level: () => 0,
    error(error: unknown) {
      errors.push(error);
      return logger;
    },
    warn: () => logger,
    info: () => logger,
    debug: () => logger,
  } as unknown as LoggerInterface;
  return logger;
}

export async function drawChart({ source, results, theme, room }: DrawRequest): Promise<Drawing> {
  const { spec, hasOwnRows } = readChart(source);
  const rows = rowsFor(
    spec,
    results.map(([id, json]) => [id, parseJson(json)]),
  );
  const vega = await library("vega");
  const vegaLite = await library("vegaLite");

  // The theme's text would not show on a background that was chosen for another.
  for (const holder of [spec, spec.config]) if (isJsonObject(holder)) delete holder.background;
  const panels = fit(spec, room);
  const ownRows = isJsonObject(spec.data) ? [spec.data.values].flat().filter(isJsonObject) : [];
  const labels = uprightLabels(spec, [...rows.values()][0] ?? ownRows, panels?.continuousWidth ?? room.width - GUIDES);
  const config = vega.mergeConfig(...([configOf(theme), { view: panels }, labels] as never[])) as Config;
  const errors: unknown[] = [];
  const logger = collecting(errors);
  const compiled: Spec = vegaLite.compile(spec as unknown as TopLevelSpec, { config, logger }).spec;
  // Now it takes exactly the place that was kept for it, unless its height follows its categories.
  if (!panels?.continuousWidth && spec.height === undefined && typeof compiled.height === "number")
    Object.assign(compiled, { height: room.height, autosize: { type: "fit", contains: "padding" } });
  for (const [, part] of objectsIn(compiled as JsonObject))
    if (typeof part.title === "string") part.title = withoutEscapes(part.title);
  // Added only now, because compiling copies the specification several times.
  for (const data of compiled.data ?? []) if (rows.has(data.name)) Object.assign(data, { values: rows.get(data.name) });

  const runtime = vega.parse(compiled, undefined, { ast: true });
  const view = new vega.View(runtime, { expr: expressionInterpreter, renderer: "none", logger });
  const svg = await view.toSVG().finally(() => view.finalize());
  if (errors.length > 0) throw new Error(messageOf(errors[0]));

  const count = [...rows.values()].reduce((sum, { length }) => sum + length, 0);
  const origins = [
    rows.size > 0 && `${plural(count, "row")} of ${rows.size === 1 ? "a result" : `${rows.size} results`}`,
    hasOwnRows && "values written by the model",
  ].filter(Boolean);
  const note = origins.length > 0 ? `From ${origins.join(" and ")}` : undefined;
  return { ...cleanSvg(svg, theme.colours.canvas), name: nameOf(spec), note };
}
