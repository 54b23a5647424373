import { type KeyboardEvent, type ReactNode, useCallback, useId, useState } from "react";
import { plural } from "../../shared/format.ts";
import { type Hit, searchPattern } from "../../shared/search.ts";
import { request } from "../bridge/request.ts";
import { useLoaded } from "../bridge/use-loaded.ts";
import { Button } from "../ui/button.tsx";
import { InlineError } from "../ui/callout.tsx";
import { keepInView } from "../ui/keep-in-view.ts";
import { isComposing } from "../ui/keyboard.ts";
import { Modal } from "../ui/modal.tsx";
import { useDebounced } from "../ui/use-debounced.ts";
import { SnippetText } from "./snippet-text.tsx";
import { openSpot, setSearching } from "./store.ts";

const PAGE = 50;

function whereabouts({ messageId, origin, isOnOtherBranch }: Hit): string {
  return [!messageId && "Title", origin, isOnOtherBranch && "Another branch"].filter(Boolean).join(" · ");
}

export function SearchDialog(): ReactNode {
  const id = useId();
  const [{ typed, limit, active }, setState] = useState({ typed: "", limit: PAGE, active: 0 });
  const query = useDebounced(typed, 60);
  const found = useLoaded(
    useCallback(async () => ({ query, ...(await request("history.search", { query, limit })) }), [query, limit]),
  );
  const { hits = [], hasMore = false, query: answered = "" } = found.status === "ready" ? found.value : {};
  const open = (hit: Hit): void => openSpot({ ...hit, nth: 0, pattern: searchPattern(answered) });

  function handleKey(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const hit = hits[active];
    if (isComposing(event) || !hit) return;
    if (step) setState({ typed, limit, active: (active + step + hits.length) % hits.length });
    else if (event.key === "Enter" && answered === typed) open(hit);
    else return;
    event.preventDefault();
  }

  const summary =
    hits.length === 0
      ? "Nothing holds all of these words."
      : `${hasMore ? "The latest " : ""}${plural(hits.length, "hit")}`;
  return (
    <Modal
      title="Search all chats"
      subtitle="Titles, messages on every branch, results and attachments"
      onClose={() => setSearching(false)}
    >
      <div className="stack search-field">
        <input
          className="input"
          role="combobox"
          aria-label="Search for"
          aria-expanded={hits.length > 0}
          aria-controls={id}
          aria-activedescendant={hits[active] && `${id}-${active}`}
          dir="auto"
          data-autofocus
          value={typed}
          onChange={({ target }) => setState({ typed: target.value, limit: PAGE, active: 0 })}
          onKeyDown={handleKey}
        />
        <p className="hint" role="status">
          {answered.trim() ? summary : "Put quotes around words that belong together."}
        </p>
        {found.status === "failed" && <InlineError error={found.error} />}
      </div>
      <div id={id} className="search-hits" role="listbox" aria-label="Hits" hidden={hits.length === 0}>
        {hits.map((hit, index) => (
          <button
            key={hit.contentId ?? hit.messageId ?? hit.chatId}
            ref={index === active ? keepInView : undefined}
            id={`${id}-${index}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={() => open(hit)}
          >
            <span className="row">
              <strong className="truncate" dir="auto">
                {hit.title}
              </strong>
              <span className="hint push truncate">{whereabouts(hit)}</span>
            </span>
            <SnippetText snippet={hit.snippet} />
          </button>
        ))}
      </div>
      {hasMore && (
        <div className="modal-actions row">
          <Button onClick={() => setState({ typed, limit: limit + PAGE, active })}>Show more</Button>
        </div>
      )}
    </Modal>
  );
}
