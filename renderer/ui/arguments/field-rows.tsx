import { ChevronDown, Plus, X } from "lucide-react";
import {
  type CSSProperties,
  createContext,
  memo,
  type ReactNode,
  use,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { type FieldEntry, inputJson, isGroup, nameProblem, unreadable } from "../../../shared/arguments-draft.ts";
import { plural } from "../../../shared/format.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { Button, IconButton } from "../button.tsx";
import { positioned } from "../positioned.ts";
import { VisibleText } from "../visible-text.tsx";
import { FieldInput, type Need } from "./field-input.tsx";
import { firstShape, inShape, newField, type Place, shapeOf, withMember } from "./fields.ts";
import { FREE, JSON_SHAPE, type ListShape, type ObjectShape, type ToolSchema } from "./shapes.ts";
import { TypeSelect } from "./type-select.tsx";

/** Optional fields that hold nothing are folded away once an object has this many rows. */
const UNFOLDED = 6;

/** What the last refusal said, by the field's path. */
export const Complaints = createContext<ReadonlyMap<string, string>>(new Map());

interface RowProps {
  place: Place;
  path: string[];
  field: FieldEntry | undefined;
  need: Need;
  /** Stands in place of the name. */
  label?: ReactNode;
  problem?: string;
  note?: string;
  /** The items of a list after the first need no descriptions. */
  isRepeat: boolean;
  onChange(field: FieldEntry): void;
  onRemove?(): void;
}

/** Drawn again only when its own field changes, so that typing stays quick beside a long list. */
function FieldRow(props: RowProps): ReactNode {
  const latest = useRef(props);
  useLayoutEffect(() => {
    latest.current = props;
  });
  return (
    <KeptRow
      {...props}
      onChange={(field) => latest.current.onChange(field)}
      onRemove={props.onRemove && (() => latest.current.onRemove?.())}
    />
  );
}

function drawnFrom({ place, path, onChange, onRemove, ...rest }: RowProps): unknown[] {
  return [...Object.values(place), JSON.stringify(path), Boolean(onRemove), ...Object.values(rest)];
}

const KeptRow = memo(Row, (before, now) => {
  const earlier = drawnFrom(before);
  return drawnFrom(now).every((value, index) => value === earlier[index]);
});

function Row(props: RowProps): ReactNode {
  const { place, path, field, need, isRepeat, onRemove } = props;
  const { schema, name, depth, tool } = place;
  const id = useId();
  // It stays open: closing it would move a button from under the click that takes the focus away.
  const [wasFocused, setFocused] = useState(false);
  const complaint = use(Complaints).get(path.join("."));
  const pathName = revealHidden(path.join("."));

  const given = field?.entry === null ? undefined : field;
  const match = given && shapeOf(place, given);
  const emptied =
    field?.kind === "json" ? JSON_SHAPE : schema.shapes.find(({ kind }) => !given && kind === field?.kind);
  // Null and nothing show an empty control, so that typing is enough to give a value.
  const shape = match && match.shape.kind !== "null" ? match.shape : (emptied ?? firstShape(schema));
  const isUnreadable = given && !isGroup(given) && given.entry !== "" && inputJson(given) === undefined;
  const problem = props.problem ?? (isUnreadable ? unreadable(given) : complaint);
  const expected = schema.shapes.map(({ kind, label }) => (kind === "choice" && label === kind ? "a choice" : label));
  const note =
    match?.fits === false && !complaint ? `The tool's schema asks for ${expected.join(" or ")} here.` : props.note;

  function change(next: FieldEntry): void {
    const option = schema.shapes.indexOf(shape);
    props.onChange(option < 0 ? next : { ...next, option });
  }

  const isNested = shape.kind === "list" || shape.kind === "object";
  const members = given && isGroup(given) ? given.entry : undefined;
  const group = { tool, path, depth: depth + 1, members, isRepeat };
  const setMembers = (entry: FieldEntry[]): void =>
    change({ name, kind: shape.kind === "list" ? "list" : "object", entry });
  const Name = isNested ? "span" : "label";
  return (
    <div className="field-row" data-nested={isNested} style={{ "--depth": depth - 1 } as CSSProperties}>
      {props.label ?? (
        <Name className="field-name mono" {...(!isNested && { htmlFor: id })} data-required={need === "required"}>
          <VisibleText text={need === "item" ? `[${path.at(-1)}]` : name} />
        </Name>
      )}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only notices the focus of the control inside */}
      <div className="field-value" onFocus={() => setFocused(true)}>
        {!isNested && (
          <FieldInput
            {...{ place, shape, field, need }}
            control={{
              id,
              "aria-label": pathName,
              "aria-describedby": `${id}-notes`,
              "aria-invalid": Boolean(problem),
            }}
            onChange={change}
          />
        )}
        <div id={`${id}-notes`}>
          {problem && (
            <p className="hint" data-tone="danger">
              {path.at(-1) === "" ? "This field" : <code>{pathName}</code>} {revealHidden(problem)}.
            </p>
          )}
          {note && (
            <p className="hint" data-tone="warning">
              {note}
            </p>
          )}
          {schema.description && !isRepeat && (
            <p className={`hint ${wasFocused || isNested ? "" : "truncate"}`}>
              <VisibleText text={schema.description.trim()} />
            </p>
          )}
        </div>
      </div>
      <div className="field-tools">
        <TypeSelect
          {...{ place, field, need }}
          label={`Type of ${pathName}`}
          shape={match?.shape}
          onChange={props.onChange}
        />
        {onRemove && <IconButton icon={X} label={`Remove ${pathName}`} onClick={onRemove} />}
      </div>
      {shape.kind === "list" && <ListRows {...group} shape={shape} onChange={setMembers} />}
      {shape.kind === "object" && (
        <ObjectRows
          {...group}
          shape={shape}
          onChange={setMembers}
          onStart={() => props.onChange(inShape(place, undefined, shape))}
        />
      )}
    </div>
  );
}

interface GroupProps<S> {
  tool: ToolSchema;
  shape: S;
  path: string[];
  /** That of its members. */
  depth: number;
  /** Undefined while it is left out or null. */
  members: FieldEntry[] | undefined;
  isRepeat: boolean;
  onChange(members: FieldEntry[]): void;
}

interface Rows {
  element: { current: HTMLFieldSetElement | null };
  /** Part of each row's key, so that no row inherits what a removed one remembered. */
  removals: number;
  /** Once the change is on screen, focuses that row, counted from the end when negative. */
  focusRow(index: number): void;
  afterRemoval(): void;
}

/** Keeps the focus in a group whose buttons come and go. */
function useRows(): Rows {
  const element = useRef<HTMLFieldSetElement>(null);
  const [removals, setRemovals] = useState(0);
  const [wanted, setWanted] = useState<{ row?: number }>();
  useLayoutEffect(() => {
    if (!wanted || !element.current) return;
    const rows = [...element.current.querySelectorAll(":scope > .field-row")];
    const row =
      wanted.row === undefined ? element.current.querySelector(":scope > .field-actions") : rows.at(wanted.row);
    const within = row ?? element.current.parentElement;
    const control = within?.querySelector<HTMLElement>(".input:not(.field-type)");
    (control ?? within?.querySelector<HTMLElement>(".field-actions button, select"))?.focus();
  }, [wanted]);
  return {
    element,
    removals,
    focusRow: (row) => setWanted({ row }),
    afterRemoval() {
      setRemovals(removals + 1);
      setWanted({});
    },
  };
}

function ListRows({ tool, shape, path, depth, members = [], isRepeat, onChange }: GroupProps<ListShape>): ReactNode {
  const rows = useRows();
  const pathName = revealHidden(path.join("."));
  const placeOf = (index: number): Place => ({ tool, schema: tool.item(shape, index), name: "", depth });

  function add(): void {
    const count = Math.max(1, shape.first.length - members.length);
    onChange([...members, ...Array.from({ length: count }, (_, index) => newField(placeOf(members.length + index)))]);
    rows.focusRow(members.length);
  }

  function remove(index: number): void {
    onChange(members.toSpliced(index, 1));
    rows.afterRemoval();
  }

  // Taking a place out of a tuple's middle would give the later ones another meaning.
  const isRemovable = (index: number): boolean =>
    index >= shape.first.length || (index === members.length - 1 && index >= shape.least);
  return (
    <fieldset ref={rows.element} className="field-group" aria-label={pathName}>
      {positioned(members).map(([index, field]) => (
        <FieldRow
          key={`${rows.removals} ${index}`}
          place={placeOf(index)}
          path={[...path, String(index)]}
          field={field}
          need="item"
          isRepeat={isRepeat || index > shape.first.length}
          onChange={(item) => onChange(members.with(index, item))}
          onRemove={isRemovable(index) ? () => remove(index) : undefined}
        />
      ))}
      {members.length < shape.most && (
        <div className="field-actions">
          <Button variant="quiet" icon={Plus} aria-label={`Add item to ${pathName}`} onClick={add}>
            Add item
          </Button>
        </div>
      )}
    </fieldset>
  );
}

/** The names to show while an object is folded. Typing in a field or emptying it never takes one away. */
function unfoldedNames({ properties, required }: ObjectShape, members: FieldEntry[]): string[] {
  const names = [...properties.keys()];
  const early = names.filter((name) => !required.has(name)).slice(0, Math.max(0, UNFOLDED - required.size));
  const wanted = new Set([...required, ...early, ...members.map(({ name }) => name)]);
  return names.length > UNFOLDED + 1 ? names.filter((name) => wanted.has(name)) : names;
}

export function ObjectRows(props: GroupProps<ObjectShape> & { onStart?(): void }): ReactNode {
  const { tool, shape, path, depth, members = [], isRepeat, onChange, onStart } = props;
  const rows = useRows();
  const [isUnfolded, setUnfolded] = useState(false);
  const pathName = revealHidden(path.join(".")) || "the arguments";
  const isClosed = !props.members && shape.properties.size > 0;
  const all = isClosed ? [] : [...shape.properties.keys()];
  const names = isUnfolded || isClosed ? all : unfoldedNames(shape, members);
  const isOther = ({ name, isCustom }: FieldEntry): boolean => isCustom || !shape.properties.has(name);
  const known = new Map(members.filter((it) => !isOther(it)).map((it) => [it.name, it]));
  const others = shape.others === undefined ? FREE : tool.field(shape.others);

  function otherRow(field: FieldEntry, index: number): ReactNode {
    const { name, isCustom } = field;
    // An input would hide some characters of such a name, and drop its line breaks.
    const isFixed = shape.others === undefined || /\n/.test(name) || revealHidden(name) !== name;
    const label = isFixed ? (
      <span className="field-name mono">
        <VisibleText text={name} />
      </span>
    ) : (
      <input
        className="input mono"
        aria-label={`Name in ${pathName}`}
        placeholder="name"
        spellCheck={false}
        value={name}
        onChange={({ target }) => onChange(members.with(index, { ...field, name: target.value, isCustom: true }))}
      />
    );
    return (
      <FieldRow
        key={`${rows.removals} ${index}`}
        {...{ field, label, isRepeat }}
        place={{ tool, schema: others, name, depth }}
        path={[...path, name]}
        need="item"
        problem={name === "" && field.entry === "" ? undefined : nameProblem(field, members)}
        note={shape.others === undefined ? "The tool's schema does not mention this." : undefined}
        onChange={(next) => onChange(members.with(index, { ...next, name, ...(isCustom && { isCustom }) }))}
        onRemove={() => {
          onChange(members.toSpliced(index, 1));
          rows.afterRemoval();
        }}
      />
    );
  }

  function start(): void {
    onStart?.();
    rows.focusRow(0);
  }

  function add(): void {
    onChange([...members, { ...newField({ tool, schema: others, name: "", depth }), isCustom: true }]);
    rows.focusRow(-1);
  }

  function unfold(): void {
    setUnfolded(true);
    rows.focusRow(all.findIndex((name, index) => name !== names[index]));
  }

  return (
    <fieldset ref={rows.element} className="field-group" aria-label={path.length > 0 ? pathName : undefined}>
      {names.map((name) => (
        <FieldRow
          key={`.${name}`}
          place={{ tool, schema: tool.field(shape.properties.get(name) ?? true), name, depth }}
          path={[...path, name]}
          field={known.get(name)}
          need={shape.required.has(name) ? "required" : "optional"}
          isRepeat={isRepeat}
          onChange={(field) => onChange(withMember(members, field))}
        />
      ))}
      {members.map((field, index) => isOther(field) && field.entry !== null && otherRow(field, index))}
      <div className="field-actions">
        {isClosed && (
          <Button variant="quiet" icon={Plus} aria-label={`Fill in ${pathName}`} onClick={start}>
            Fill in
          </Button>
        )}
        {names.length < all.length && (
          <Button variant="quiet" icon={ChevronDown} onClick={unfold}>
            {plural(all.length - names.length, "more field")}
          </Button>
        )}
        {!isClosed && shape.others !== undefined && (
          <Button variant="quiet" icon={Plus} aria-label={`Add field to ${pathName}`} onClick={add}>
            Add field
          </Button>
        )}
      </div>
    </fieldset>
  );
}
