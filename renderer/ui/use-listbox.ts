import * as listbox from "@zag-js/listbox";
import { normalizeProps, useMachine } from "@zag-js/react";
import { type ComponentProps, useId, useMemo, useState } from "react";

interface ListboxOptions<Item> {
  label: string;
  items: Item[];
  /** The id of the item that starts marked, when that is not the first. */
  initialId?: string;
  /** Nothing is marked until an arrow key is pressed, so that Enter keeps what was typed. */
  isOptional?: boolean;
  marksOnHover?: boolean;
  idOf(item: Item): string;
  onChoose(item: Item): void;
}

interface Listbox {
  hasMark: boolean;
  inputProps: ComponentProps<"input">;
  listProps: ComponentProps<"div">;
  optionProps(index: number): ComponentProps<"div">;
  resetMark(): void;
}

/** A list that is steered from a text field, which keeps the focus. */
export function useListbox<Item>(options: ListboxOptions<Item>): Listbox {
  const { label, items, initialId, isOptional = false, marksOnHover = false, idOf, onChoose } = options;
  // By id rather than by position, because more items arrive while the list is in use.
  const [markedId, setMarkedId] = useState(initialId);
  const found = items.findIndex((item) => idOf(item) === markedId);
  const marked = found < 0 && !isOptional && items.length > 0 ? 0 : found;

  // Zag is given positions, because it puts a value into an element's id and refuses an empty one.
  const count = items.length;
  const collection = useMemo(
    () => listbox.collection({ items: Array.from({ length: count }, (_, index) => String(index)) }),
    [count],
  );
  const service = useMachine(listbox.machine, {
    id: useId(),
    collection,
    loopFocus: true,
    value: [],
    highlightedValue: marked < 0 ? null : String(marked),
    onHighlightChange({ highlightedIndex }) {
      const item = items[highlightedIndex];
      if (item !== undefined) setMarkedId(idOf(item));
    },
    onSelect({ value }) {
      const item = items[Number(value)];
      if (item !== undefined) onChoose(item);
    },
  });
  const api = listbox.connect(service, normalizeProps);

  return {
    hasMark: marked >= 0,
    inputProps: { ...api.getInputProps(), role: "combobox", "aria-expanded": count > 0 },
    listProps: {
      ...api.getContentProps(),
      "aria-label": label,
      "aria-labelledby": undefined,
      hidden: count === 0,
      tabIndex: -1,
      onMouseDown: (event) => event.preventDefault(),
    },
    optionProps: (index) => ({
      ...api.getItemProps({ item: String(index), highlightOnHover: marksOnHover }),
      "aria-selected": index === marked,
      // Zag would move the focus to the list.
      onMouseDown: undefined,
    }),
    resetMark: () => setMarkedId(undefined),
  };
}
