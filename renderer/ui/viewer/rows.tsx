import { ArrowDown, ArrowUp, ChevronRight } from "lucide-react";
import { type KeyboardEvent, memo, type ReactNode, useState } from "react";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { positioned } from "../positioned.ts";
import { VisibleText } from "../visible-text.tsx";
import { orderOf, type Sort } from "./cells.ts";
import type { Layout } from "./reader.ts";
import type { Column, Piece, Row } from "./sheet.ts";

const CELL_PADDING = 3;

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

function TableRows({ layout: { columns = [], count, sort }, rows, start, top, onSort }: RowsProps): ReactNode {
  const widths = columns.map(({ width }) => `${width + CELL_PADDING}ch`);
  return (
    <table aria-rowcount={count + 1} style={{ gridTemplateColumns: ["10ch", ...widths].join(" ") }}>
      <thead>
        <tr aria-rowindex={1}>
          <th className="viewer-number">Row</th>
          <Headings columns={columns} sort={sort} onSort={onSort} />
        </tr>
      </thead>
      <tbody style={{ translate: `0 ${top}px` }}>
        {rows.map(({ number, isCited, cells, titles }, offset) => (
          <tr key={number} aria-rowindex={start + offset + 2} aria-current={isCited || undefined}>
            <td className="viewer-number">{number}</td>
            {positioned(cells).map(([key, pieces]) => (
              <td key={key} title={titles?.[key]} data-numeric={columns[key]?.isNumeric}>
                <Pieces pieces={pieces} />
              </td>
            ))}
          </tr>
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
