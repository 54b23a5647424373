// Vega draws a field that does not exist as an empty chart, so the fields are followed through the specification first.
import { isJsonObject, type Json, type JsonObject } from "../../../../shared/json.ts";
import { objectsIn } from "../chart-spec.ts";

export type Use = "measure" | "label" | "time";

/** A result's columns, each with the ways in which the chart uses it. */
export type Columns = Map<string, Set<Use>>;

/** The fields at one place in a chart. Null where they cannot be known, as after a pivot. */
type Scope = { of: string; columns: Columns } | null;

const COLUMNS_LISTED = 40;
const CHILDREN = ["layer", "concat", "hconcat", "vconcat", "spec"];
/** The keys of a transform that name the fields that it reads. */
const INPUTS = "groupby fold flatten lookup pivot regression loess on density quantile stack impute".split(" ");
const UNNAMED_OUTPUTS = { fold: ["key", "value"], density: ["value", "density"], quantile: ["prob", "value"] };
const COUNTS = new Set<unknown>(["count", "distinct", "valid", "missing"]);
const DATUM_FIELD = /\bdatum(?:\.([\p{L}_$][\p{L}\p{N}_$]*)|\[(?:'([^'\\]*)'|"([^"\\]*)")\])/gu;

function textsIn(value: Json | undefined): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

function lacks({ of, columns }: NonNullable<Scope>, field: string): Error {
  const names = [...columns.keys()].map((name) => JSON.stringify(name));
  const more = names.length > COLUMNS_LISTED ? ` and ${names.length - COLUMNS_LISTED} more` : "";
  return new Error(
    `There is no field "${field}" in ${of}. It has ${names.slice(0, COLUMNS_LISTED).join(", ")}${more}.`,
  );
}

/** A field's name as a person would write it. */
export function withoutEscapes(text: string): string {
  return text.replace(/\\([.[\]'"\\])/g, "$1");
}

/** The column that a field such as `user.name` or `sum(o\.total)` is read from. */
function columnOf(field: string): string {
  const [, quoted, plain = ""] = /^\[["'](.*?)["']\]|^((?:\\.|[^.[])*)/.exec(field) ?? [];
  return quoted ?? withoutEscapes(plain);
}

/** Checks the fields under a key. One that is a column's whole name, as `sum(o.total)` is, gets its dots escaped. */
function resolve(scope: Scope, holder: JsonObject, key: string, use?: Use): void {
  const one = (field: Json): Json => {
    if (!scope || typeof field !== "string" || field === "*") return field;
    const isWholeName = scope.columns.has(field);
    const column = isWholeName ? field : columnOf(field);
    const uses = scope.columns.get(column);
    if (!uses) throw lacks(scope, field);
    if (use && (isWholeName || column === withoutEscapes(field))) uses.add(use);
    return isWholeName ? field.replace(/[.[\]'"\\]/g, "\\$&") : field;
  };
  const value = holder[key];
  if (value !== undefined) holder[key] = Array.isArray(value) ? value.map(one) : one(value);
}

function useOf({ type, timeUnit, aggregate, bin }: JsonObject): Use | undefined {
  if (COUNTS.has(aggregate)) return undefined;
  if (timeUnit || type === "temporal") return "time";
  if (type === "quantitative" || bin || (aggregate && !type)) return "measure";
  return type ? "label" : undefined;
}

function resolveDefinitions(scope: Scope, definitions: Json | undefined): void {
  for (const [, definition] of objectsIn(definitions))
    if (definition.op !== "count" && definition.aggregate !== "count")
      resolve(scope, definition, "field", useOf(definition));
}

/** Throws for a field that a result lacks, and notes in `results` how each column is used. */
export function resolveFields(spec: JsonObject, results: Map<string, Columns>): void {
  function scopeOf(data: Json | undefined): Scope {
    const id = isJsonObject(data) ? String(data.name) : "";
    const columns = results.get(id);
    return columns ? { of: `the result "${id}"`, columns } : null;
  }

  function after(scope: Scope, transform: JsonObject): Scope {
    const joined = isJsonObject(transform.from) ? transform.from : undefined;
    if (joined) for (const key of ["key", "fields"]) resolve(scopeOf(joined.data), joined, key);
    if (!scope) return null;
    for (const key of INPUTS) resolve(scope, transform, key);
    if ("pivot" in transform) resolve(scope, transform, "value");
    resolveDefinitions(scope, transform);
    for (const [, ...names] of textsIn(transform.calculate ?? transform.filter)[0]?.matchAll(DATUM_FIELD) ?? []) {
      const name = names.find((it) => it !== undefined) ?? "";
      if (!scope.columns.has(name)) throw lacks(scope, name);
    }

    const named = [...objectsIn(transform)].flatMap(([, { as }]) => textsIn(as));
    if ("pivot" in transform || transform.params || (joined && !joined.fields && named.length === 0)) return null;
    const unnamed = Object.entries(UNNAMED_OUTPUTS).flatMap(([kind, names]) => (kind in transform ? names : []));
    const ends = ["bin", "stack", "timeUnit"].some((kind) => kind in transform) ? named.map((it) => `${it}_end`) : [];
    const fetched = named.length === 0 ? textsIn(joined?.fields).map(columnOf) : [];
    const made = [...named, ...ends, ...unnamed, ...fetched].map((name) => [name, new Set<Use>()] as const);
    if (!("aggregate" in transform)) return { ...scope, columns: new Map([...scope.columns, ...made]) };
    const groups = new Set(textsIn(transform.groupby).map(columnOf));
    const kept = [...scope.columns].filter(([name]) => groups.has(name));
    return { of: "what the chart's aggregate leaves", columns: new Map([...kept, ...made]) };
  }

  function visit(view: JsonObject, outer: Scope, shared: JsonObject): void {
    let scope = "data" in view ? scopeOf(view.data) : outer;
    for (const transform of [view.transform].flat()) if (isJsonObject(transform)) scope = after(scope, transform);
    resolveDefinitions(scope, view.facet);
    const encoding = { ...shared, ...(isJsonObject(view.encoding) ? view.encoding : {}) };
    const children = CHILDREN.flatMap((key) => view[key]).filter(isJsonObject);
    if (children.length === 0) resolveDefinitions(scope, encoding);
    if (isJsonObject(view.spec) && !("data" in view.spec || "transform" in view.spec)) {
      const lists = isJsonObject(view.repeat) ? view.repeat : undefined;
      for (const key of lists ? Object.keys(lists) : ["repeat"]) resolve(scope, lists ?? view, key);
    }
    for (const child of children) visit(child, scope, encoding);
  }

  visit(spec, null, {});
}
