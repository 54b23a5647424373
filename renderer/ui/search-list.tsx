import "./search-list.css";
import { Search } from "lucide-react";
import type { ReactNode } from "react";
import { useListbox } from "./use-listbox.ts";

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
  const list = useListbox({ label: listLabel, items, initialId, marksOnHover: true, idOf, onChoose });
  return (
    <>
      <div className="row search-box">
        <Search />
        <input
          {...list.inputProps}
          // biome-ignore lint/a11y/noAutofocus: the list was just opened to search it
          autoFocus
          aria-label={label}
          placeholder={placeholder}
          dir="auto"
          value={search}
          onChange={({ target }) => {
            list.resetMark();
            onSearch(target.value);
          }}
        />
      </div>
      <div {...list.listProps} className="search-options">
        {items.map((item, index) => (
          <div key={idOf(item)} {...list.optionProps(index)} className="row search-option">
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
