import "./search-list.css";
import { Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from "react";
import { isComposing } from "./keyboard.ts";

interface SearchListProps<Item> {
  label: string;
  placeholder: string;
  listLabel: string;
  search: string;
  items: Item[];
  /** The id of the item that starts marked, when that is not the first. */
  initialId?: string;
  idOf(item: Item): string;
  show(item: Item): ReactNode;
  onSearch(search: string): void;
  onChoose(item: Item): void;
  /** Notes under the list. */
  children: ReactNode;
}

/** A search field that keeps the focus and steers the list below it. */
export function SearchList<Item>(props: SearchListProps<Item>): ReactNode {
  const { label, placeholder, listLabel, search, items, initialId, idOf, show, onSearch, onChoose, children } = props;
  const listId = useId();
  // By id rather than by position, because more items arrive while the list is in use.
  const [markedId, setMarkedId] = useState(initialId);
  const ids = items.map(idOf);
  const active = markedId === undefined ? 0 : Math.max(0, ids.indexOf(markedId));
  const activeId = items.length > 0 ? `${listId}-${active}` : undefined;

  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  function handleKey(event: KeyboardEvent): void {
    const item = items[active];
    if (!item || isComposing(event)) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setMarkedId(ids.at((active + step) % ids.length));
    else if (event.key === "Enter") onChoose(item);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <div className="row search-box">
        <Search />
        <input
          // biome-ignore lint/a11y/noAutofocus: the list was just opened to search it
          autoFocus
          role="combobox"
          aria-label={label}
          aria-expanded={items.length > 0}
          aria-controls={listId}
          aria-activedescendant={activeId}
          placeholder={placeholder}
          spellCheck={false}
          dir="auto"
          value={search}
          onKeyDown={handleKey}
          onChange={({ target }) => {
            setMarkedId(undefined);
            onSearch(target.value);
          }}
        />
      </div>
      <div id={listId} className="search-options" role="listbox" aria-label={listLabel} hidden={items.length === 0}>
        {items.map((item, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the search field takes the keys
          <div
            key={ids[index]}
            id={`${listId}-${index}`}
            className="row search-option"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onMouseDown={(event) => event.preventDefault()}
            onMouseMove={() => setMarkedId(ids[index])}
            onClick={() => onChoose(item)}
          >
            {show(item)}
          </div>
        ))}
      </div>
      <div className="search-notes hint" role="status">
        {children}
      </div>
    </>
  );
}
