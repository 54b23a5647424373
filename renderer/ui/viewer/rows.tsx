import { ChevronRight } from "lucide-react";
import { memo, type ReactNode } from "react";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { positioned } from "../positioned.ts";
import { VisibleText } from "../visible-text.tsx";
import type { Layout } from "./reader.ts";
import type { Piece, Row } from "./sheet.ts";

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
}

function TableRows({ layout: { columns = [], count }, rows, start, top }: RowsProps): ReactNode {
  const widths = columns.map(({ width }) => `${width + CELL_PADDING}ch`);
  return (
    <table aria-rowcount={count + 1} style={{ gridTemplateColumns: ["10ch", ...widths].join(" ") }}>
      <thead>
        <tr aria-rowindex={1}>
          <th className="viewer-number">Row</th>
          {positioned(columns).map(([key, { name }]) => (
            <th key={key}>{revealHidden(name)}</th>
          ))}
        </tr>
      </thead>
      <tbody style={{ translate: `0 ${top}px` }}>
        {rows.map(({ number, cells }, offset) => (
          <tr key={number} aria-rowindex={start + offset + 2}>
            <td className="viewer-number">{number}</td>
            {positioned(cells).map(([key, pieces]) => (
              <td key={key}>
                <Pieces pieces={pieces} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Line({ row: { number, cells, node }, onToggle }: { row: Row; onToggle(node: number): void }): ReactNode {
  if (!node) {
    return (
      <div className="viewer-line">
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
