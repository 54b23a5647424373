import { type ReactNode, useState } from "react";
import { type Entry, excerptOf, nameOf, textOf } from "../../../../shared/batch/layout.ts";
import { plural } from "../../../../shared/format.ts";
import type { Json } from "../../../../shared/json.ts";
import { MarkedText } from "../../../ui/arguments/marked-text.tsx";
import { VisibleText } from "../../../ui/visible-text.tsx";

const ROOM = { cell: [120, 1], block: [600, 6], whole: [Infinity, -1] } as const;

interface ValueProps {
  value: Json;
  room: keyof typeof ROOM;
  /** A row has its own button that opens it, so its marks need no stop of the Tab key. */
  isTabStop?: boolean;
  onOpen(): void;
}

/** Text wraps, and the style sheet hides none. So whatever is missing is counted here. */
export function Value({ value, room, isTabStop, onOpen }: ValueProps): ReactNode {
  const [characters, lines] = ROOM[room];
  const { text, clipped } = excerptOf(textOf(value), characters, lines);
  return (
    <span className="batch-value" data-literal={typeof value !== "string" || undefined}>
      <MarkedText text={text} isJson={typeof value !== "string"} />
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

/** Short ones stand side by side. */
export function Entries({ entries, odd, onOpen }: EntriesProps): ReactNode {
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
