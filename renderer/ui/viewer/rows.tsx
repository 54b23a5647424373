import { ArrowDown, ArrowUp, ChevronRight } from "lucide-react";
import { type KeyboardEvent, memo, type ReactNode, useState } from "react";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { positioned } from "../positioned.ts";
import { VisibleText } from "../visible-text.tsx";
import { orderOf, type Sort } from "./cells.ts";
import type { Layout } from "./reader.ts";
import { type Column, lastAtMost, type Piece, type Row } from "./sheet.ts";

// In characters. The viewer is at most about 170 wide.
const CELL_PADDING = 3;
const NUMBER_WIDTH = 10;
const SIDE_BATCH = 100;

const Pieces = memo(function Pieces({ pieces = [] }: { pieces?: Piece[] }): ReactNode {
  return positioned(pieces).map(([key, { text, mark }]) =>
    mark ? (
      <mark key={key} data-mark={mark}>
        <VisibleText text={text} />
      </mark>
    ) : (
      <VisibleText key={key} text={text} />
    ),
  );
});

interface RowsProps {
  layout: Layout;
  rows: Row[];
  /** The position of the first row, and how many pixels down it is drawn. */
  start: number;
  top: number;
  /** The share of the width that has been scrolled past. */
  across: number;
  onToggle(node: number): void;
  onSort(column: number): void;
}

interface HeadingsProps {
  columns: Column[];
  sort: Sort | undefined;
  onSort(column: number): void;
}

/** They are one stop for Tab, however many there are, and the arrow keys move among them. */
function Headings({ columns, sort, onSort }: HeadingsProps): ReactNode {
  const [visited, setVisited] = useState(0);
  const stop = visited < columns.length ? visited : 0;
  function move(event: KeyboardEvent): void {
    const next = { ArrowLeft: stop - 1, ArrowRight: stop + 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    event.currentTarget.closest("tr")?.querySelectorAll("button")[next]?.focus();
  }
  return positioned(columns).map(([at, { name, isNumeric }]) => {
    const order = orderOf(sort, at);
    return (
      <th key={at} aria-sort={order} data-numeric={isNumeric}>
        <button
          type="button"
          className="sort-button"
          tabIndex={at === stop ? 0 : -1}
          onFocus={() => setVisited(at)}
          onKeyDown={move}
          onClick={() => onSort(at)}
        >
          <span className="truncate">{revealHidden(name)}</span>
          {order === "descending" ? <ArrowDown /> : <ArrowUp />}
        </button>
      </th>
    );
  });
}

interface TableRowProps {
  row: Row;
  index: number;
  columns: Column[];
  /** The columns near enough to be drawn, since a table may have a thousand. */
  first: number;
  last: number;
}

const TableRow = memo(function TableRow({ row, index, columns, first, last }: TableRowProps): ReactNode {
  const { number, isCited, cells, titles } = row;
  const drawn = positioned(cells).filter(
    ([at, pieces]) => (at >= first && at <= last) || pieces.some(({ mark }) => mark === "current"),
  );
  return (
    <tr aria-rowindex={index} aria-current={isCited || undefined}>
      <td className="viewer-number" aria-colindex={1}>
        {number}
      </td>
      {drawn.map(([at, pieces]) => (
        <td
          key={at}
          aria-colindex={at + 2}
          title={titles?.[at]}
          data-numeric={columns[at]?.isNumeric}
          style={{ gridColumn: at + 2 }}
        >
          <Pieces pieces={pieces} />
        </td>
      ))}
    </tr>
  );
});

function TableRows({ layout, rows, start, top, across, onSort }: RowsProps): ReactNode {
  const { columns = [], count, sort } = layout;
  const widths = columns.map(({ width }) => width + CELL_PADDING);
  const edges = [NUMBER_WIDTH];
  for (const width of widths) edges.push((edges.at(-1) ?? 0) + width);
  const left = Math.floor((across * (edges.at(-1) ?? 0)) / SIDE_BATCH) * SIDE_BATCH;
  const [first, last] = [lastAtMost(edges, left - SIDE_BATCH), lastAtMost(edges, left + 3 * SIDE_BATCH)];
  return (
    <table
      aria-rowcount={count + 1}
      aria-colcount={columns.length + 1}
      style={{ gridTemplateColumns: [NUMBER_WIDTH, ...widths].map((width) => `${width}ch`).join(" ") }}
    >
      <thead>
        <tr aria-rowindex={1}>
          <th className="viewer-number">Row</th>
          <Headings columns={columns} sort={sort} onSort={onSort} />
        </tr>
      </thead>
      <tbody style={{ translate: `0 ${top}px` }}>
        {rows.map((row, at) => (
          <TableRow key={row.number} row={row} index={start + at + 2} columns={columns} first={first} last={last} />
        ))}
      </tbody>
    </table>
  );
}

function Line({
  row: { number, isCited, cells, node },
  onToggle,
}: {
  row: Row;
  onToggle(node: number): void;
}): ReactNode {
  if (!node) {
    return (
      <div className="viewer-line" aria-current={isCited || undefined}>
        <span className="viewer-number">{number}</span>
        <span>
          <Pieces pieces={cells[0]} />
        </span>
      </div>
    );
  }
  const key = (
    <span className="viewer-key">
      <Pieces pieces={cells[0]} />
    </span>
  );
  return (
    <div className="viewer-line viewer-node" style={{ marginLeft: `${2 * node.depth}ch` }}>
      {node.isOpen === undefined ? (
        <span>
          {key} <Pieces pieces={cells[1]} />
        </span>
      ) : (
        <button type="button" aria-expanded={node.isOpen} onClick={() => onToggle(node.id)}>
          <ChevronRight className="chevron" />
          {key}{" "}
          <span className="muted">
            <Pieces pieces={cells[1]} />
          </span>
        </button>
      )}
    </div>
  );
}

export function Rows(props: RowsProps): ReactNode {
  const { layout, rows, start, top, onToggle } = props;
  if (layout.columns) return <TableRows {...props} />;
  return (
    <div style={{ translate: `0 ${top}px` }}>
      {positioned(rows).map(([offset, row]) => (
        <Line key={row.node?.id ?? start + offset} row={row} onToggle={onToggle} />
      ))}
    </div>
  );
}
