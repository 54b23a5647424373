import { useVirtualizer } from "@tanstack/react-virtual";
import { FileText } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import type { Picker } from "./use-picker.ts";

const ROW_HEIGHT = 46;

/** Virtual, because one server can list many thousands of resources. */
export function ResourceOptions({ picker }: { picker: Picker }): ReactNode {
  const { listId, matches, activeIndex, activate, pick } = picker;
  const listRef = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: matches.length,
    getScrollElement: () => listRef.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
  });
  useEffect(() => {
    if (matches.length > 0) rows.scrollToIndex(activeIndex);
  }, [rows, activeIndex, matches]);

  return (
    <div ref={listRef} id={listId} className="picker-list" role="listbox" aria-label="Resources" tabIndex={-1}>
      <div style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const resource = matches[index];
          if (!resource) return null;
          return (
            <button
              key={index}
              id={`${listId}-${index}`}
              type="button"
              role="option"
              className="picker-option"
              tabIndex={-1}
              aria-selected={index === activeIndex}
              aria-posinset={index + 1}
              aria-setsize={matches.length}
              title={resource.uri}
              style={{ top: start, height: ROW_HEIGHT }}
              onPointerMove={() => index !== activeIndex && activate(index)}
              onClick={() => pick(resource)}
            >
              <FileText />
              <span className="picker-text">
                <span className="truncate">{resource.name}</span>
                <span className="hint truncate">{resource.description || resource.uri}</span>
              </span>
              <span className="hint truncate">{resource.server}</span>
            </button>
          );
        })}
      </div>
    </div>
  );
}
