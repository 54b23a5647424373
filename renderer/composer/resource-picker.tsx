import { Search } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { Callout, InlineError } from "../ui/callout.tsx";
import { isComposing } from "../ui/keyboard.ts";
import { onDemand } from "../ui/on-demand.tsx";
import { Loading } from "../ui/states.tsx";
import type { Picker } from "./use-picker.ts";

const ResourceOptions = onDemand(async () => (await import("./resource-options.tsx")).ResourceOptions);

function Results({ picker }: { picker: Picker }): ReactNode {
  const { listing, matches } = picker;
  if (listing.status === "loading") return <Loading label="Asking the servers…" />;
  if (listing.status === "failed") return <InlineError error={listing.error} />;
  const { resources, problems } = listing.value;
  return (
    <>
      {matches.length > 0 ? (
        <ResourceOptions picker={picker} />
      ) : (
        <p className="muted picker-empty" role="status">
          {resources.length > 0 ? "No resource matches." : "None of the connected servers offers resources."}
        </p>
      )}
      {problems.length > 0 && (
        <Callout tone="warning">{problems.map(({ server, message }) => `${server}: ${message}`).join("\n")}</Callout>
      )}
    </>
  );
}

function takeFocus(input: HTMLInputElement | null): void {
  input?.focus();
}

/** Losing the focus closes the picker, so a click inside it must leave the focus where it is. */
function keepFocus(event: MouseEvent): void {
  if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
}

interface ResourcePickerProps {
  picker: Picker;
  /** The text of the picker's own search box. It has none when the query is an `@word` in the message. */
  search: string | null;
  onSearch(search: string | null): void;
}

export function ResourcePicker({ picker, search, onSearch }: ResourcePickerProps): ReactNode {
  return (
    <section className="picker" aria-label="Resource picker" onMouseDown={keepFocus}>
      {search !== null && (
        <div className="row picker-search">
          <Search />
          <input
            ref={takeFocus}
            role="combobox"
            aria-label="Search resources"
            aria-expanded={picker.matches.length > 0}
            placeholder="Search resources"
            value={search}
            onChange={(event) => onSearch(event.target.value)}
            onKeyDown={(event) => !isComposing(event) && picker.handleKey(event)}
            onBlur={() => onSearch(null)}
            {...picker.inputProps}
          />
        </div>
      )}
      <Results picker={picker} />
    </section>
  );
}
