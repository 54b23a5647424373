import { revealHidden, visibleJson } from "../../../shared/hidden-characters.ts";
import { isJsonObject, type Json, type JsonObject, optionalText } from "../../../shared/json.ts";
import { isJsonNumber, numberText } from "../../../shared/numbers.ts";
import { alternativesOf, listOf, propertiesOf, typesOf, valuesOf } from "./alternatives.ts";

export interface Choice {
  value: Json;
  json: string;
  label: string;
}

export interface ListShape {
  kind: "list";
  label: string;
  /** The schemas of a tuple's places. */
  first: Json[];
  /** False when no more items are allowed. */
  rest: Json;
  least: number;
  most: number;
}

export interface ObjectShape {
  kind: "object";
  label: string;
  properties: Map<string, Json>;
  required: Set<Json>;
  /** The schema of members that the person names. Undefined when the schema does not invite any. */
  others: Json | undefined;
}

/** One way to fill in a field. */
export type Shape =
  | { kind: "text" | "number" | "null" | "json"; label: string; range?: string }
  | { kind: "choice"; label: string; choices: Choice[] }
  | ListShape
  | ObjectShape;

/** What a schema says of one field. */
export interface FieldSchema {
  shapes: Shape[];
  description: string;
  preset: Json | undefined;
  /** The schema names no type, so the person chooses one. */
  isFree: boolean;
}

export const JSON_SHAPE: Shape = { kind: "json", label: "JSON" };
const ALL_TYPES = ["string", "number", "boolean", "array", "object", "null"];
const TELLING_KEYWORDS = {
  object: ["properties", "additionalProperties", "patternProperties", "required"],
  array: ["items", "prefixItems"],
  string: ["format", "pattern", "minLength", "maxLength"],
  number: ["minimum", "maximum", "multipleOf"],
};

function typesIn(schema: JsonObject): Json[] | undefined {
  const implied = Object.entries(TELLING_KEYWORDS).find(([, keywords]) => keywords.some((it) => it in schema));
  const types = typesOf(schema) ?? (implied && [implied[0]]);
  return types && schema.nullable === true ? [...types, "null"] : types;
}

/** Text loses its quotes only where it cannot be taken for another type, or hide a space. */
export function valueLabel(value: Json): string {
  const json = visibleJson(value).replace(/\n */g, " ");
  const isWord = /^"(?!(true|false|null)")\p{L}([^"\\]*[^"\\ ])?"$/u.test(json) && !json.includes("  ");
  return isWord ? json.slice(1, -1) : json;
}

function rangeOf({ minimum, maximum }: JsonObject): string | undefined {
  const [least, most] = [minimum, maximum].map((it) => (isJsonNumber(it) ? numberText(it) : undefined));
  return least && most ? `${least} to ${most}` : least ? `${least} or more` : most && `up to ${most}`;
}

function listShape({ items = true, prefixItems, additionalItems = true, minItems, maxItems }: JsonObject): ListShape {
  const [first, rest] = Array.isArray(items) ? [items, additionalItems] : [listOf(prefixItems), items];
  const most = Math.min(typeof maxItems === "number" ? maxItems : Infinity, rest === false ? first.length : Infinity);
  const label = first.length > 0 ? "tuple" : "list";
  return { kind: "list", label, first, rest, least: typeof minItems === "number" ? minItems : 0, most };
}

function objectShape(schema: JsonObject, isRoot: boolean): ObjectShape {
  const { additionalProperties: additional, patternProperties } = schema;
  const required = new Set(listOf(schema.required));
  const properties = propertiesOf(schema);
  // A pattern is never run here, where a slow one would freeze the window. The core checks the names.
  const invited = [
    ...Object.values(isJsonObject(patternProperties) ? patternProperties : {}),
    ...(additional ? [additional] : []),
  ];
  const isBare = !isRoot && properties.size === 0 && additional === undefined;
  const others = invited.length > 0 ? { anyOf: invited } : isBare || undefined;
  for (const name of required) {
    if (typeof name === "string" && !properties.has(name)) properties.set(name, others ?? true);
  }
  return { kind: "object", label: "object", properties, required, others };
}

function shapeOf(type: Json, schema: JsonObject, isRoot: boolean): Shape {
  if (type === "string") return { kind: "text", label: "text", range: optionalText(schema.format) };
  if (type === "number" || type === "integer") return { kind: "number", label: type, range: rangeOf(schema) };
  if (type === "array") return listShape(schema);
  if (type === "object") return objectShape(schema, isRoot);
  return type === "null" ? { kind: "null", label: "null" } : JSON_SHAPE;
}

/** What tells one list or object from the others of its union: a title, a constant, or what it holds. */
function nameOf(shape: ListShape | ObjectShape, schema: JsonObject): string {
  const title = optionalText(schema.title);
  if (title) return title;
  if (shape.kind === "list") {
    const type = isJsonObject(shape.rest) && optionalText(shape.rest.type);
    return type ? `list of ${type}` : shape.label;
  }
  for (const property of shape.properties.values()) {
    const [only, other] = (isJsonObject(property) && valuesOf(property)) || [];
    if (only !== undefined && other === undefined) return valueLabel(only);
  }
  const names = [...(shape.required.size > 0 ? shape.required : shape.properties.keys())];
  return names.filter((it) => typeof it === "string").join(", ") || shape.label;
}

function shapesIn(alternatives: JsonObject[], isRoot: boolean): Shape[] {
  const choices = new Map<string, Choice>();
  const choice: Shape = { kind: "choice", label: "choice", choices: [] };
  const found = new Map<Shape, JsonObject>();
  const inputs = new Map<Shape["kind"], Shape>();

  function add(shape: Shape, schema: JsonObject): void {
    const twin = inputs.get(shape.kind);
    // Two kinds of text, or of number, share one input.
    if (twin && twin !== shape)
      Object.assign(twin, { range: undefined }, shape.label === "number" && { label: "number" });
    if (twin) return;
    if (shape.kind !== "list" && shape.kind !== "object") inputs.set(shape.kind, shape);
    found.set(shape, schema);
  }

  function addChoice(value: Json, title?: string): void {
    if (value === null) {
      add({ kind: "null", label: "null" }, {});
      return;
    }
    const label = `${valueLabel(value)}${title && title !== value ? ` (${revealHidden(title)})` : ""}`;
    choices.set(visibleJson(value), { value, json: visibleJson(value), label });
    add(choice, {});
  }

  for (const schema of alternatives) {
    const values = valuesOf(schema);
    const title = alternatives.length > 1 && values?.length === 1 ? optionalText(schema.title) : undefined;
    for (const value of values ?? []) addChoice(value, title);
    for (const type of values ? [] : (typesIn(schema) ?? (isRoot ? ["object"] : ALL_TYPES))) {
      if (type === "boolean") for (const value of [true, false]) addChoice(value);
      else add(shapeOf(type, schema, isRoot), schema);
    }
  }

  choice.choices = [...choices.values()];
  if (choice.choices.every(({ value }) => typeof value === "boolean")) choice.label = "boolean";
  const shapes = [...found.keys()];
  for (const [shape, schema] of found) {
    if (
      (shape.kind === "list" || shape.kind === "object") &&
      shapes.some((it) => it !== shape && it.kind === shape.kind)
    )
      shape.label = revealHidden(nameOf(shape, schema).slice(0, 60));
  }
  // A list of choices has room for null, and then needs no second control.
  if (shapes.length === 2 && inputs.has("choice") && inputs.has("null"))
    return [{ ...choice, choices: [...choice.choices, { value: null, json: "null", label: "null" }] }];
  return shapes;
}

function read(schema: Json, root: JsonObject, isRoot: boolean): FieldSchema {
  const alternatives = alternativesOf(schema, root) ?? [];
  const shapes = shapesIn(alternatives, isRoot);
  const sources = [...(isJsonObject(schema) ? [schema] : []), ...alternatives];
  return {
    shapes: shapes.length > 0 ? shapes : [JSON_SHAPE],
    description: sources.map((it) => optionalText(it.description)).find(Boolean) ?? "",
    preset: sources.find((it) => it.default !== undefined)?.default,
    isFree: alternatives.some((it) => !valuesOf(it) && !typesIn(it)),
  };
}

export const FREE = read(true, {}, false);

/** Reads each part of one tool's schema when it is first shown, and once. */
export class ToolSchema {
  static readonly #all = new WeakMap<JsonObject, ToolSchema>();
  readonly #root: JsonObject;
  readonly #fields = new Map<Json, FieldSchema>();
  /** The forms that the arguments as a whole may take. None when the schema cannot be followed. */
  readonly shapes: ObjectShape[];

  private constructor(root: JsonObject) {
    this.#root = root;
    this.shapes = read(root, root, true).shapes.filter((shape) => shape.kind === "object");
  }

  static of(root: JsonObject): ToolSchema {
    const schema = ToolSchema.#all.get(root) ?? new ToolSchema(root);
    ToolSchema.#all.set(root, schema);
    return schema;
  }

  field(part: Json): FieldSchema {
    const field = this.#fields.get(part) ?? read(part, this.#root, false);
    this.#fields.set(part, field);
    return field;
  }

  item({ first, rest }: ListShape, index: number): FieldSchema {
    return this.field(first[index] ?? (rest || true));
  }
}
