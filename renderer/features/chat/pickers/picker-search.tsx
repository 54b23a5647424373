import { Search } from "lucide-react";
import type { ReactNode } from "react";
import { isComposing } from "../../../ui/keyboard.ts";
import { takeFocus } from "../../../ui/take-focus.ts";
import type { Picker } from "./use-picker.ts";

interface PickerSearchProps {
  label: string;
  picker: Pick<Picker<unknown>, "matches" | "inputProps" | "handleKey">;
  query: string;
  onQuery(query: string): void;
  onLeave(): void;
}

/** The search box of a picker that a button opened. One opened by typing takes its query from the message. */
export function PickerSearch({ label, picker, query, onQuery, onLeave }: PickerSearchProps): ReactNode {
  return (
    <div className="row search-box picker-search">
      <Search />
      <input
        ref={takeFocus}
        role="combobox"
        aria-label={label}
        aria-expanded={picker.matches.length > 0}
        placeholder={label}
        value={query}
        onChange={(event) => onQuery(event.target.value)}
        onKeyDown={(event) => !isComposing(event) && picker.handleKey(event)}
        onBlur={onLeave}
        {...picker.inputProps}
      />
    </div>
  );
}
