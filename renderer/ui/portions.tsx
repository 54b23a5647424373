import { type ReactNode, useState } from "react";
import { formatCount } from "../../shared/format.ts";
import { Button } from "./button.tsx";
import { positioned } from "./positioned.ts";

const FIRST_PORTION = 6_000;
const LATER_PORTION = 60_000;

/** Moves a cut that would fall inside a surrogate pair. */
function wholeCharacterEnd(text: string, end: number): number {
  return (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : Math.min(end, text.length);
}

/** Text that may be many megabytes long, laid out a portion at a time. */
export function TextInPortions({ text }: { text: string }): ReactNode {
  const [limit, setLimit] = useState(FIRST_PORTION);
  const end = wholeCharacterEnd(text, limit);
  return (
    <>
      {text.slice(0, end)}
      {end < text.length && (
        <span className="row portion-footer">
          <Button onClick={() => setLimit(end + LATER_PORTION)}>Show more</Button>
          <span className="hint">
            {formatCount(end)} of {formatCount(text.length)} characters
          </span>
        </span>
      )}
    </>
  );
}

interface ItemsProps<T> {
  items: readonly T[];
  portion: number;
  children(item: T, position: number): ReactNode;
}

export function ItemsInPortions<T>({ items, portion, children }: ItemsProps<T>): ReactNode {
  const [limit, setLimit] = useState(portion);
  return (
    <>
      {positioned(items.slice(0, limit)).map(([position, item]) => children(item, position))}
      {limit < items.length && (
        <div className="row portion-footer">
          <Button onClick={() => setLimit(limit + portion)}>Show more</Button>
          <span className="hint">
            {formatCount(limit)} of {formatCount(items.length)}
          </span>
        </div>
      )}
    </>
  );
}
