import type { ReactNode } from "react";
import type { FieldEntry } from "../../../shared/arguments-draft.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { HiddenCharacters } from "../hidden-text.tsx";
import { Select } from "../select.tsx";
import { entryOf } from "./draft.ts";
import { jsonOrNothing, type Place, withTyped } from "./fields.ts";
import { type ListShape, type ObjectShape, type Shape, valueLabel } from "./shapes.ts";

export type Need = "optional" | "required" | "item";

interface FieldInputProps {
  place: Place;
  shape: Exclude<Shape, ListShape | ObjectShape>;
  field: FieldEntry | undefined;
  need: Need;
  control: { id: string; "aria-label": string; "aria-describedby": string; "aria-invalid": boolean };
  onChange(field: FieldEntry): void;
}

/** Says which kind of nothing an empty input holds. */
function placeholderOf({ place: { schema }, shape, field, need }: FieldInputProps): string {
  if (field?.kind === "literal") return "null";
  if (field?.kind === "text" && field.entry === "" && need === "optional") return "Empty text";
  if (typeof field?.entry !== "string" && schema.preset !== undefined && schema.preset !== null)
    return `Default: ${valueLabel(schema.preset).slice(0, 200)}`;
  const range = "range" in shape && shape.range;
  return revealHidden([shape.kind !== "text" && shape.label, range].filter(Boolean).join(", "));
}

/** The control for a value that holds no others. */
export function FieldInput(props: FieldInputProps): ReactNode {
  const { place, shape, field, need, control, onChange } = props;
  const { name, depth, schema } = place;
  const shared = { ...control, "aria-required": need === "required" };

  if (shape.kind === "choice") {
    const chosen = (field && jsonOrNothing(field)) ?? "";
    const hasDefault = schema.preset !== undefined && schema.preset !== null;
    const unset = hasDefault ? `Default: ${valueLabel(schema.preset ?? null)}` : "Not set";
    const options = shape.choices.map(({ json, label }) => [json, label] as const);
    const isListed = options.some(([json]) => json === chosen);
    const other = chosen === "null" && !isListed ? [["null", "null"] as const] : [];
    return (
      <Select
        {...shared}
        className="mono"
        data-unset={chosen === ""}
        value={chosen}
        options={[...(need === "optional" || chosen === "" ? [["", unset] as const] : []), ...options, ...other]}
        onChange={(json) => {
          const choice = shape.choices.find((it) => it.json === json);
          onChange(choice ? entryOf(name, choice.value, depth) : { name, kind: "literal", entry: json || null });
        }}
      />
    );
  }
  if (shape.kind === "null")
    return <input {...shared} className="input mono" readOnly value={field?.entry ? "null" : ""} />;

  const { kind } = shape;
  const text = field?.kind === kind ? (field.entry ?? "") : "";
  const input = {
    ...shared,
    className: "input mono",
    spellCheck: false,
    value: text,
    placeholder: placeholderOf(props),
    onChange: (event: { target: { value: string } }) =>
      onChange(withTyped(field, { name, kind, entry: event.target.value }, need)),
  };
  if (kind === "number") return <input {...input} inputMode="decimal" />;
  const encoding = field?.kind === "text" ? field : undefined;
  return (
    <>
      <textarea {...input} rows={1} data-kind={kind} />
      {encoding?.isCrlf && <p className="hint">Lines end in CR LF, also those that you add.</p>}
      {encoding?.isMarked && <p className="hint">Each ⟦U+…⟧ is sent as the hidden character that it names.</p>}
      <HiddenCharacters text={text} />
    </>
  );
}
