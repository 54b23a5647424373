import "./arguments-form.css";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { type GroupEntry, isGroup } from "../../../shared/arguments-draft.ts";
import { HiddenCharacters } from "../hidden-text.tsx";
import type { FormDraft } from "./draft.ts";
import { Complaints, ObjectRows } from "./field-rows.tsx";
import { complaintsIn, matchOf } from "./fields.ts";
import { FREE, type ObjectShape, ToolSchema } from "./shapes.ts";
import { TypeSelect } from "./type-select.tsx";

const UNDESCRIBED: ObjectShape = {
  kind: "object",
  label: "",
  properties: new Map(),
  required: new Set(),
  others: true,
};

interface ArgumentsFormProps {
  draft: FormDraft;
  /** Why the arguments were refused. What it says of a field is shown beside that field. */
  error?: string | null;
  onChange(draft: FormDraft): void;
}

export function ArgumentsForm({ draft, error, onChange }: ArgumentsFormProps): ReactNode {
  const complaints = useMemo(() => complaintsIn(error ?? ""), [error]);
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (complaints.size > 0) element.current?.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
  }, [complaints]);
  if (draft.mode === "json") {
    return (
      <>
        <textarea
          className="input mono arguments-text"
          aria-label="Arguments as JSON"
          spellCheck={false}
          value={draft.text}
          onChange={(event) => onChange({ mode: "json", text: event.target.value })}
        />
        <HiddenCharacters text={draft.text} />
      </>
    );
  }

  const tool = ToolSchema.of(draft.schema);
  const whole: GroupEntry = { name: "", kind: "object", entry: draft.fields, option: draft.option };
  const shape = matchOf(tool, tool.shapes, whole) ?? UNDESCRIBED;
  const takesNone = shape.properties.size === 0 && shape.others === undefined && tool.shapes.length === 1;
  if (takesNone && draft.fields.length === 0) return <p className="muted">This tool takes no arguments.</p>;
  return (
    <div ref={element} className="arguments-form">
      {tool.shapes.length > 1 && (
        <TypeSelect
          place={{ tool, schema: { ...FREE, shapes: tool.shapes }, name: "", depth: 0 }}
          label="Form of the arguments"
          field={whole}
          shape={shape}
          need="required"
          onChange={(next) => isGroup(next) && onChange({ ...draft, fields: next.entry, option: next.option })}
        />
      )}
      <Complaints value={complaints}>
        <ObjectRows
          {...{ tool, shape }}
          path={[]}
          depth={1}
          members={draft.fields}
          isRepeat={false}
          onChange={(fields) => onChange({ ...draft, fields, option: Math.max(0, tool.shapes.indexOf(shape)) })}
        />
      </Complaints>
    </div>
  );
}
