import { type FieldEntry, fieldJson, isGroup, textEntry } from "../../../shared/arguments-draft.ts";
import { type JsonObject, parseJson } from "../../../shared/json.ts";
import { isJsonNumber, isNumberText } from "../../../shared/numbers.ts";
import { entryOf, type FormDraft, MAX_DEPTH } from "./draft.ts";
import { type FieldSchema, FREE, JSON_SHAPE, type ObjectShape, type Shape, ToolSchema } from "./shapes.ts";

/** How many fields one click may add, since a schema can require itself. */
const MAX_SEEDED = 100;

export interface Place {
  tool: ToolSchema;
  schema: FieldSchema;
  name: string;
  depth: number;
}

/** Undefined for a field that is left out or cannot be read. */
export function jsonOrNothing(field: FieldEntry): string | undefined {
  try {
    return fieldJson(field);
  } catch {
    return undefined;
  }
}

function holds(shape: Shape, field: FieldEntry): boolean {
  if (shape.kind === "null") return field.kind === "literal" && field.entry === "null";
  if (shape.kind !== "choice") return shape.kind === field.kind;
  const json = field.kind === "json" ? undefined : jsonOrNothing(field);
  return shape.choices.some((choice) => choice.json === json);
}

/** How badly a list or an object suits one alternative, judged one level down. */
function distance(tool: ToolSchema, shape: Shape, field: FieldEntry): number {
  if (!isGroup(field)) return 0;
  const given = field.entry.filter(({ entry }) => entry !== null);
  const misfit = ({ shapes }: FieldSchema, member: FieldEntry): number =>
    shapes.some((it) => holds(it, member)) ? 0 : 10;
  if (shape.kind === "list") return given.reduce((sum, it, index) => sum + misfit(tool.item(shape, index), it), 0);
  if (shape.kind !== "object") return 0;
  const lacking = shape.required.difference(new Set(given.map(({ name }) => name))).size;
  return given.reduce((sum, member) => {
    const schema = shape.properties.get(member.name) ?? shape.others;
    return sum + (schema === undefined ? 2 : misfit(tool.field(schema), member));
  }, lacking);
}

/** The alternative that the person is filling in, or else the one that suits the value best. */
export function matchOf<S extends Shape>(tool: ToolSchema, shapes: S[], field: FieldEntry): S | undefined {
  const chosen = shapes[field.option ?? -1];
  if (chosen && holds(chosen, field)) return chosen;
  const fitting = shapes.filter((shape) => holds(shape, field));
  if (fitting.length < 2) return fitting[0];
  const distances = fitting.map((shape) => distance(tool, shape, field));
  return fitting[distances.indexOf(Math.min(...distances))];
}

/** How a value is shown. One that fits no alternative is shown as what it is. */
export function shapeOf({ tool, schema }: Place, field: FieldEntry): { shape: Shape; fits: boolean } {
  const shape = matchOf(tool, schema.shapes, field);
  if (shape) return { shape, fits: true };
  if (field.kind === "json") return { shape: JSON_SHAPE, fits: true };
  return { shape: matchOf(tool, FREE.shapes, field) ?? JSON_SHAPE, fits: schema.shapes.includes(JSON_SHAPE) };
}

export function firstShape({ shapes }: FieldSchema): Shape {
  return shapes.find(({ kind }) => kind !== "null") ?? shapes[0] ?? JSON_SHAPE;
}

/** What is required, where there is an evident way to start it. A number or a choice is left to the person. */
function requiredFields(tool: ToolSchema, shape: ObjectShape, depth: number, budget: { left: number }): FieldEntry[] {
  return [...shape.properties].flatMap(([name, part]) => {
    if (!shape.required.has(name) || budget.left-- <= 0) return [];
    const schema = tool.field(part);
    const first = firstShape(schema);
    const isOpen = first.kind === "choice" ? first.choices.length > 1 : ["number", "json"].includes(first.kind);
    return isOpen && schema.preset === undefined ? [] : newField({ tool, schema, name, depth }, budget);
  });
}

function blank(place: Place, shape: Shape, budget = { left: MAX_SEEDED }): FieldEntry {
  const { tool, name, depth } = place;
  if (shape.kind === "choice") return entryOf(name, shape.choices[0]?.value ?? null, depth);
  if (shape.kind === "null") return entryOf(name, null, depth);
  if (shape.kind !== "list" && shape.kind !== "object") return { name, kind: shape.kind, entry: "" };
  if (depth >= MAX_DEPTH) return entryOf(name, shape.kind === "list" ? [] : {}, depth);
  if (shape.kind === "object") return { name, kind: "object", entry: requiredFields(tool, shape, depth + 1, budget) };
  const entry: FieldEntry[] = [];
  while (entry.length < Math.max(shape.least, shape.first.length) && budget.left-- > 0)
    entry.push(newField({ tool, schema: tool.item(shape, entry.length), name: "", depth: depth + 1 }, budget));
  return { name, kind: "list", entry };
}

function withOption(field: FieldEntry, { schema }: Place, shape: Shape): FieldEntry {
  const option = schema.shapes.indexOf(shape);
  return option < 0 ? field : { ...field, option };
}

/** A field as it starts: with its default, or else empty. */
export function newField(place: Place, budget = { left: MAX_SEEDED }): FieldEntry {
  const { schema, name, depth } = place;
  if (schema.preset !== undefined && schema.preset !== null) return entryOf(name, schema.preset, depth);
  return withOption(blank(place, firstShape(schema), budget), place, firstShape(schema));
}

/** A form that nobody has typed in yet. */
export function blankDraft(schema: JsonObject): FormDraft {
  const tool = ToolSchema.of(schema);
  const [shape] = tool.shapes;
  if (!shape) return { mode: "json", text: "{}" };
  return { mode: "fields", schema, option: 0, fields: requiredFields(tool, shape, 1, { left: MAX_SEEDED }) };
}

/** Another alternative of an object keeps the members that it can take, and those that neither knows. */
function carriedMembers(place: Place, members: FieldEntry[], from: Shape, to: ObjectShape): FieldEntry[] {
  const kept = members.filter((member) => {
    const part = to.properties.get(member.name);
    if (part !== undefined) return matchOf(place.tool, place.tool.field(part).shapes, member) !== undefined;
    return from.kind !== "object" || !from.properties.has(member.name);
  });
  const required = requiredFields(place.tool, to, place.depth + 1, { left: MAX_SEEDED });
  return [...required.filter(({ name }) => !kept.some((it) => it.name === name)), ...kept];
}

function carried(place: Place, field: FieldEntry | undefined, to: Shape): FieldEntry | undefined {
  const { name, depth, schema } = place;
  if (!field || field.entry === null)
    return schema.preset === undefined || to.kind === "text" ? undefined : entryOf(name, schema.preset, depth);
  if (field.kind === "object" && to.kind === "object")
    return { ...field, entry: carriedMembers(place, field.entry, shapeOf(place, field).shape, to) };
  const json = jsonOrNothing(field);
  if (json === undefined) return undefined;
  if (to.kind === "json") return { name, kind: "json", entry: json };
  const value = parseJson(json);
  if (to.kind === "text" && isJsonNumber(value)) return textEntry(name, json);
  if (to.kind === "number" && typeof value === "string" && isNumberText(value))
    return { name, kind: "number", entry: value };
  return entryOf(name, value, depth);
}

/** The field as another alternative, with as much of its value as that can hold. */
export function inShape(place: Place, field: FieldEntry | undefined, shape: Shape): FieldEntry {
  const kept = carried(place, field, shape);
  const isTooLarge = kept?.kind === "json" && (shape.kind === "list" || shape.kind === "object");
  return withOption(kept && (holds(shape, kept) || isTooLarge) ? kept : blank(place, shape), place, shape);
}

/** Emptying a field leaves it out, except where it must be there: required text is then empty text. */
export function withTyped(
  field: FieldEntry | undefined,
  typed: { name: string; kind: "text" | "number" | "json"; entry: string },
  need: "optional" | "required" | "item",
): FieldEntry {
  const isKept = typed.entry !== "" || need === "item" || (need === "required" && typed.kind === "text");
  return { ...(field?.kind === typed.kind && field), ...typed, entry: isKept ? typed.entry : null };
}

/** Replaces a member in its place, so that the order of the others stays. */
export function withMember(members: FieldEntry[], member: FieldEntry): FieldEntry[] {
  const index = members.findIndex(({ name, isCustom }) => name === member.name && !isCustom);
  return index < 0 ? [...members, member] : members.with(index, member);
}

/** What a refusal says about each field, by its path. It reads the messages of `draftToJson` and of the schema check. */
export function complaintsIn(error: string): Map<string, string> {
  const complaints = new Map<string, string>();
  const parts = error.matchAll(/(?:^|[:;] )(?:"(.*?)"|the object) (must .*?)(?=; (?:"|the object )|\.$)/g);
  for (const [, place = "", problem = ""] of parts) {
    const lacking = /^must have required property '(.*)'$/.exec(problem)?.[1];
    const path = lacking === undefined ? place.replaceAll("~1", "/") : place ? `${place}.${lacking}` : lacking;
    // A union complains once for each alternative that was not meant. The form points out a wrong type by itself.
    const isVague = /^must (be (null|string|boolean|array|object|equal to constant)|match .* in (any|one)Of)$/.test(
      problem,
    );
    if (!isVague && !complaints.has(path)) complaints.set(path, lacking === undefined ? problem : "is required");
  }
  return complaints;
}
