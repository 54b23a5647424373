import { type ReactNode, useMemo, useState } from "react";
import { type Entry, excerptOf, nameOf, textOf } from "../../../../shared/batch/layout.ts";
import { plural } from "../../../../shared/format.ts";
import type { JsonObject } from "../../../../shared/json.ts";
import { languageOf } from "../../../../shared/languages.ts";
import { ArgumentList } from "../../../ui/arguments/argument-list.tsx";
import { isDiff, rowsOf } from "../../../ui/arguments/comparisons.ts";
import { SourceLabel, UnderlinedText } from "../../../ui/arguments/marked-text.tsx";
import { VisibleText } from "../../../ui/visible-text.tsx";

const ROOM = { cell: [240, 1], block: [600, 6], whole: [Infinity, -1] } as const;

/** A longer edit is compared when its row is opened. */
export const LONGEST_COMPARED = 8_000;

/** The names of the arguments that a card would show as a diff. */
export function comparedIn(values: JsonObject): string[] {
  return rowsOf(values, true)
    .filter(isDiff)
    .flatMap((row) => [String(row.name[0]), ...(row.kind === "pair" && row.name.length === 1 ? [row.newName] : [])]);
}

interface ValueProps extends Entry {
  room: keyof typeof ROOM;
  /** A row has its own button that opens it, so its marks need no stop of the Tab key. */
  isTabStop?: boolean;
  onOpen(): void;
}

/** Text wraps, and the style sheet hides none. So whatever is missing is counted here. */
export function Value({ path, value, room, isTabStop, onOpen }: ValueProps): ReactNode {
  const [characters, lines] = ROOM[room];
  const { text, clipped } = excerptOf(textOf(value), characters, lines);
  const isJson = typeof value !== "string";
  return (
    <span className="batch-value code-piece">
      <UnderlinedText text={text} isJson={isJson} language={isJson ? null : languageOf(path.at(-1) ?? "", text, {})} />
      {room !== "cell" && <SourceLabel text={text} isJson={isJson} />}
      {clipped > 0 && (
        <button type="button" className="batch-clip" tabIndex={isTabStop ? 0 : -1} onClick={onOpen}>
          … {plural(clipped, "more character")}
        </button>
      )}
    </span>
  );
}

interface EntriesProps {
  entries: Entry[];
  odd?: ReadonlySet<string>;
  /** Without it, what is clipped unfolds in place. */
  onOpen?(): void;
}

/** Short ones stand side by side, and an edit is a diff. */
export function Entries({ entries, children, ...rest }: EntriesProps & { children?: ReactNode }): ReactNode {
  const { plain, compared } = useMemo(() => {
    const whole = entries.filter(({ path }) => path.length === 1);
    const objectOf = (some: Entry[]): JsonObject => Object.fromEntries(some.map(({ path, value }) => [path[0], value]));
    const names = comparedIn(objectOf(whole));
    const edits = whole.filter(({ path }) => names.includes(path[0] ?? ""));
    const fits = edits.length > 0 && JSON.stringify(edits).length <= LONGEST_COMPARED;
    return fits
      ? { plain: entries.filter((it) => !edits.includes(it)), compared: objectOf(edits) }
      : { plain: entries };
  }, [entries]);
  return (
    <div className="batch-values">
      <PlainEntries entries={plain} {...rest} />
      {compared && <ArgumentList isJudged values={compared} />}
      {children}
    </div>
  );
}

function PlainEntries({ entries, odd, onOpen }: EntriesProps): ReactNode {
  const [isWhole, setWhole] = useState(false);
  if (entries.length === 0) return null;
  return (
    <dl className="batch-entries">
      {entries.map(({ path, value }) => {
        const name = nameOf(path);
        return (
          <div key={name} data-odd={odd?.has(name) || undefined}>
            <dt>
              <VisibleText text={name} />
            </dt>
            <dd>
              <Value
                path={path}
                value={value}
                room={isWhole ? "whole" : "block"}
                isTabStop={!onOpen}
                onOpen={onOpen ?? (() => setWhole(true))}
              />
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
