import { type ReactNode, useRef } from "react";
import type { FieldEntry } from "../../../shared/arguments-draft.ts";
import { Select } from "../select.tsx";
import type { Need } from "./field-input.tsx";
import { inShape, type Place } from "./fields.ts";
import { JSON_SHAPE, type Shape } from "./shapes.ts";

const NOT_SET = -1;

interface TypeProps {
  place: Place;
  label: string;
  field: FieldEntry | undefined;
  /** Undefined while the field is left out. */
  shape: Shape | undefined;
  need: Need;
  onChange(field: FieldEntry): void;
}

/** Chooses among a field's alternatives, which include null and leaving it out. */
export function TypeSelect({ place, label, field, shape, need, onChange }: TypeProps): ReactNode {
  // Arrow keys pass through every option, which must not cost what was typed.
  const memory = useRef<{ typed?: FieldEntry; made?: FieldEntry; earlier: Map<Shape, FieldEntry> }>({
    earlier: new Map(),
  }).current;

  function choose(next: Shape | undefined): void {
    if (field && shape && field.entry !== memory.made?.entry) {
      // JSON is another view of the same value, so an edit in either view outdates the other.
      if (shape.kind === "json") memory.earlier.clear();
      memory.earlier.delete(JSON_SHAPE);
      memory.earlier.set(shape, field);
      memory.typed = field;
    }
    const leftOut: FieldEntry = { name: place.name, kind: "literal", entry: null };
    memory.made = next ? (memory.earlier.get(next) ?? inShape(place, memory.typed, next)) : leftOut;
    onChange(memory.made);
  }

  const offered = place.schema.shapes;
  const takesJson = place.depth > 0 && offered.some(({ kind }) => kind === "list" || kind === "object");
  const shapes = [...new Set([...offered, ...(takesJson ? [JSON_SHAPE] : []), ...(shape ? [shape] : [])])];
  const hasOwnWayOut = shapes[0]?.kind !== "text" || (need !== "optional" && shape);
  if (shapes.length === 1 && hasOwnWayOut) return null;
  const options = shapes.map(({ label }, index) => [index, label] as const);
  return (
    <Select
      className="field-type"
      aria-label={label}
      value={shape ? shapes.indexOf(shape) : NOT_SET}
      options={need === "optional" || !shape ? [[NOT_SET, "not set"], ...options] : options}
      onChange={(index) => choose(shapes[index])}
    />
  );
}
