import { messageOf } from "../../../shared/errors.ts";
import { formatCount } from "../../../shared/format.ts";
import { isContainer, isJsonObject, type Json, type JsonObject, nestsDeeperThan } from "../../../shared/json.ts";
import { PICTURE_LIMITS } from "../../../shared/pictures.ts";

/** These hold rows or notes, whose keys mean nothing to Vega-Lite. */
const NOT_SPECIFICATION = new Set(["values", "datasets", "usermeta"]);

const MARKS =
  "arc area bar boxplot circle errorband errorbar geoshape image line point rect rule square text tick trail".split(
    " ",
  );
const HOW_TO_NAME = 'To draw a result of this chat, write "data": {"name": "ID"}.';

export interface ChartSpec {
  spec: JsonObject;
  /** The results that it draws. */
  ids: string[];
  hasOwnRows: boolean;
}

/** Every object in a part of a specification, with the key that it stands under. */
export function* objectsIn(value: Json | undefined, key = ""): Generator<[key: string, object: JsonObject]> {
  if (Array.isArray(value)) for (const item of value) yield* objectsIn(item, key);
  if (!isJsonObject(value)) return;
  yield [key, value];
  for (const [name, child] of Object.entries(value))
    if (isContainer(child) && !NOT_SPECIFICATION.has(name)) yield* objectsIn(child, name);
}

function parse(source: string): JsonObject {
  let spec: unknown;
  try {
    spec = JSON.parse(source);
  } catch (error) {
    throw new Error(`This is not JSON. ${messageOf(error)}`);
  }
  if (!isJsonObject(spec)) throw new Error("A Vega-Lite chart is a JSON object.");
  if (nestsDeeperThan(spec, PICTURE_LIMITS.nesting))
    throw new Error(`The chart is nested more than ${PICTURE_LIMITS.nesting} levels deep.`);
  return spec;
}

/** Refuses a chart that wants anything but this chat's results and its own rows. */
export function readChart(source: string): ChartSpec {
  const spec = parse(source);
  const objects = [...objectsIn(spec)];
  if (objects.some(([, object]) => "url" in object)) throw new Error(`A chart cannot load a "url". ${HOW_TO_NAME}`);
  for (const [key, { mark }] of objects) {
    const type = isJsonObject(mark) ? mark.type : mark;
    if (key !== "config" && typeof type === "string" && !MARKS.includes(type))
      throw new Error(`Vega-Lite has no mark "${type}". It has ${MARKS.join(", ")}.`);
  }

  const data = objects.flatMap(([key, object]) => (key === "data" ? [object] : []));
  if (!data.some((it) => ["name", "values", "sequence", "sphere", "graticule"].some((key) => key in it)))
    throw new Error(`The chart has no data. ${HOW_TO_NAME}`);
  for (const { sequence } of data) {
    if (!isJsonObject(sequence)) continue;
    const length = (Number(sequence.stop) - Number(sequence.start ?? 0)) / Number(sequence.step || 1);
    if (length > PICTURE_LIMITS.rows)
      throw new Error(`The sequence is longer than the limit of ${formatCount(PICTURE_LIMITS.rows)} rows.`);
  }

  const typed = data.filter((it) => "values" in it);
  const datasets = isJsonObject(spec.datasets) ? Object.keys(spec.datasets) : [];
  const ownNames = new Set([
    ...datasets,
    ...data.filter((it) => "values" in it || "sequence" in it).map((it) => it.name),
  ]);
  const ids = [...new Set(data.flatMap(({ name }) => (typeof name === "string" && !ownNames.has(name) ? name : [])))];
  if (ids.length > PICTURE_LIMITS.results)
    throw new Error(`A chart can draw at most ${PICTURE_LIMITS.results} results, and this one names ${ids.length}.`);
  return { spec, ids, hasOwnRows: typed.length + datasets.length > 0 };
}
