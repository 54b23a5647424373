import type { Remote } from "comlink";
import { ChevronDown, ChevronUp, Crosshair, Database, FileText, ListFilter } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { type Span, spanText } from "../../../shared/citations.ts";
import type { ContentOrigin } from "../../../shared/content.ts";
import { formatCount } from "../../../shared/format.ts";
import { request } from "../../bridge/request.ts";
import { useLoaded } from "../../bridge/use-loaded.ts";
import { Button, IconButton } from "../button.tsx";
import { InlineError } from "../callout.tsx";
import { isComposing, isPressed, shortcutLabel } from "../keyboard.ts";
import { EmptyState, Loading } from "../states.tsx";
import { useDebounced } from "../use-debounced.ts";
import { nextSort, type Sort } from "./cells.ts";
import { Footer, type FooterProps } from "./footer.tsx";
import type { Layout, Opened, Reader } from "./reader.ts";
import { Scroller, useViewport } from "./scroller.tsx";
import type { ViewKind } from "./sheet.ts";
import { RUN_SHORTCUT, SqlBox, useQuery } from "./sql-box.tsx";
import type { FileFormat } from "./table-files.ts";

const VIEW_NAMES: Record<ViewKind, string> = { table: "Table", tree: "Tree", text: "Text", sql: "SQL" };
const TYPING_PAUSE_MS = 120;
const LONGEST_SEARCH = 1_000;
const LINE_FILTER_HELP = 'A line must hold every word or "quoted phrase", and none that has a minus before it.';
const ROW_FILTER_HELP = "A row must fit every term, such as a word, -word, region=eu, total>100 or name:ann.";

type ByView<T> = Partial<Record<ViewKind, T>>;

function tally(matches: Layout["matches"]): string {
  if (!matches) return "";
  return matches.count === 0 ? "No matches" : `${formatCount(matches.index + 1)} of ${formatCount(matches.count)}`;
}

interface NothingProps {
  layout: Layout;
  isInChat: boolean;
  /** Given when a filter may be why. */
  onClear?(): void;
}

function Nothing({ layout: { view, columns }, isInChat, onClear }: NothingProps): ReactNode {
  if (view === "sql" && !columns)
    return (
      <EmptyState icon={Database} title="Query this result">
        It is the table <code>result</code>.{isInChat && " Another result of this chat is its id in double quotes."}{" "}
        {shortcutLabel(RUN_SHORTCUT)} runs the query.
      </EmptyState>
    );
  if (onClear)
    return (
      <EmptyState
        icon={ListFilter}
        title={columns ? "No rows match" : "No lines match"}
        actions={<Button onClick={onClear}>Clear the filter</Button>}
      >
        {columns ? ROW_FILTER_HELP : LINE_FILTER_HELP}
      </EmptyState>
    );
  return columns ? (
    <EmptyState icon={Database} title="No rows">
      {view === "sql" ? "The query ran, and found nothing." : "This table has only its headings."}
    </EmptyState>
  ) : (
    <EmptyState icon={FileText} title="Nothing here">
      This text is empty.
    </EmptyState>
  );
}

interface DocumentViewProps {
  reader: Remote<Reader>;
  opened: Opened;
  origin: ContentOrigin;
  span: Span | undefined;
  footer: FooterProps;
}

export function DocumentView({ reader, opened, origin, span, footer }: DocumentViewProps): ReactNode {
  const { views, citedIn } = opened;
  const [view, setView] = useState(citedIn ?? views[0] ?? "text");
  const [typed, setTyped] = useState("");
  const words = useDebounced(typed, TYPING_PAUSE_MS);
  const [step, setStep] = useState(0);
  const [filters, setFilters] = useState<ByView<string>>({});
  const filter = useDebounced(filters, TYPING_PAUSE_MS)[view];
  const [sorts, setSorts] = useState<ByView<Sort>>({});
  const sort = sorts[view];
  // Counts the wishes to see what is cited, and is 0 once the person looks for something else.
  const [seeks, setSeeks] = useState(1);
  const [answers, setAnswers] = useState(0);
  const query = useQuery(reader, origin, () => {
    setSorts((all) => ({ ...all, sql: undefined }));
    setFilters((all) => ({ ...all, sql: undefined }));
    setAnswers((count) => count + 1);
  });
  const [frame, { width, height }] = useViewport();
  const findField = useRef<HTMLInputElement>(null);
  const filterField = useRef<HTMLInputElement>(null);
  const layOut = useCallback(
    () => reader.layOut({ view, width, words, step, filter, sort, seeksCited: seeks > 0 }),
    [reader, view, width, words, step, filter, sort, seeks, answers],
  );
  const loaded = useLoaded(width > 0 ? layOut : null);
  const layout = loaded.status === "ready" && loaded.value.view === view ? loaded.value : null;
  const hasMatches = Boolean(layout?.matches?.count);
  const isBlank = view === "sql" && answers === 0;
  const hasRows = Boolean(layout?.columns ?? (view === "text" && filter?.trim()));
  const isEarlier = view === "sql" && (query.error !== null || query.isStopped);
  useEffect(() => {
    // Whoever is going through the parts keeps their place.
    if (!document.activeElement?.matches(".viewer-part")) findField.current?.focus();
  }, []);

  function lookElsewhere(): void {
    setStep(0);
    setSeeks(0);
  }

  function setFilter(text: string): void {
    setFilters({ ...filters, [view]: text });
    lookElsewhere();
  }

  function sortBy(column: number): void {
    setSorts({ ...sorts, [view]: nextSort(sort, column) });
    lookElsewhere();
  }

  function clearFilter(): void {
    setFilter("");
    filterField.current?.focus();
  }

  function showCited(shownIn: ViewKind): void {
    setView(shownIn);
    setTyped("");
    setFilters({ ...filters, [shownIn]: "" });
    setSeeks(seeks + 1);
  }

  function stepWithEnter(event: KeyboardEvent): void {
    if (event.key === "Enter" && !isComposing(event) && typed === words) setStep(step + (event.shiftKey ? -1 : 1));
  }

  function handleKey(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (isPressed("Mod+F", event)) findField.current?.select();
    else if (isPressed("Mod+Shift+F", event)) filterField.current?.select();
    else if (event.key === "Escape" && query.isRunning) query.stop();
    else return;
    event.preventDefault();
  }

  async function saveRows(format: FileFormat): Promise<string | null> {
    const name = `${view === "sql" ? "query" : origin.name.replace(/\.\w{1,5}$/, "")}.${format}`;
    return request("desktop.saveFile", { name, data: await reader.file(format) });
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls within it
    <div className="viewer" onKeyDown={handleKey}>
      <div className="row viewer-bar">
        {views.length > 1 && (
          <fieldset className="row viewer-views" aria-label="Show as">
            {views.map((it) => (
              <Button
                key={it}
                variant="quiet"
                aria-pressed={it === view}
                onClick={() => {
                  setView(it);
                  setStep(0);
                }}
              >
                {VIEW_NAMES[it]}
              </Button>
            ))}
          </fieldset>
        )}
        {view !== "tree" && (
          <input
            ref={filterField}
            className="input viewer-filter"
            aria-label="Filter"
            placeholder="Filter"
            title={view === "text" ? LINE_FILTER_HELP : ROW_FILTER_HELP}
            maxLength={LONGEST_SEARCH}
            spellCheck={false}
            disabled={isBlank}
            value={filters[view] ?? ""}
            onChange={({ target }) => setFilter(target.value)}
          />
        )}
        <span className="hint push viewer-tally" role="status">
          {layout && !isBlank && tally(layout.matches)}
        </span>
        <input
          ref={findField}
          className="input"
          aria-label="Find"
          placeholder="Find"
          maxLength={LONGEST_SEARCH}
          spellCheck={false}
          disabled={isBlank}
          value={typed}
          onKeyDown={stepWithEnter}
          onChange={({ target }) => {
            setTyped(target.value);
            lookElsewhere();
          }}
        />
        <IconButton icon={ChevronUp} label="Previous match" disabled={!hasMatches} onClick={() => setStep(step - 1)} />
        <IconButton icon={ChevronDown} label="Next match" disabled={!hasMatches} onClick={() => setStep(step + 1)} />
      </div>
      {view === "sql" && <SqlBox reader={reader} query={query} />}
      <div ref={frame} className="viewer-frame mono" aria-busy={view === "sql" && query.isRunning}>
        {loaded.status === "failed" && <InlineError error={loaded.error} />}
        {loaded.status !== "failed" && !layout && <Loading />}
        {layout?.count === 0 && (
          <Nothing layout={layout} isInChat={origin.chatId !== null} onClear={filter ? clearFilter : undefined} />
        )}
        {layout && layout.count > 0 && (
          <Scroller key={view} reader={reader} layout={layout} height={height} onSort={sortBy} />
        )}
      </div>
      <Footer {...footer} saveRows={hasRows ? saveRows : undefined}>
        <span className="hint truncate viewer-summary" role="status">
          {layout && !isBlank && layout.summary + (isEarlier ? " of the query before" : "")}
        </span>
        {span && citedIn && (
          <Button variant="quiet" icon={Crosshair} onClick={() => showCited(citedIn)}>
            Cited {spanText(span)}
          </Button>
        )}
      </Footer>
    </div>
  );
}
