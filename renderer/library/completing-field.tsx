import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { revealHidden } from "../../shared/hidden-characters.ts";
import { Field } from "../ui/field.tsx";
import { isComposing } from "../ui/keyboard.ts";
import { type CompletionSource, useCompletions } from "./use-completions.ts";

export interface Blank {
  name: string;
  description: string;
  required: boolean;
}

interface CompletingFieldProps {
  blank: Blank;
  source: CompletionSource;
  /** All of the form's values, because suggestions for one may depend on the others. */
  values: Record<string, string>;
  onChange(value: string): void;
}

function showOnTop(list: HTMLElement | null): void {
  list?.showPopover();
}

function reveal(option: HTMLElement | null): void {
  option?.scrollIntoView({ block: "nearest" });
}

export function CompletingField({ blank, source, values, onChange }: CompletingFieldProps): ReactNode {
  const listId = useId();
  const [isWanted, setWanted] = useState(false);
  const [active, setActive] = useState<string | null>(null);
  const completions = useCompletions(source, blank.name, values, isWanted);
  const suggestions = completions.status === "ready" ? completions.value : [];
  const activeIndex = active === null ? -1 : suggestions.indexOf(active);
  const isOpen = suggestions.length > 0;

  function suggest(isOn: boolean): void {
    setWanted(isOn);
    setActive(null);
  }

  function choose(value: string): void {
    onChange(value);
    suggest(false);
  }

  function handleKey(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const chosen = suggestions[activeIndex];
    if (event.key === "Enter" && chosen === undefined) {
      suggest(false);
      return;
    }
    if (event.key === "ArrowDown" && !isOpen) suggest(true);
    else if (!isOpen) return;
    else if (event.key === "ArrowDown") setActive(suggestions[(activeIndex + 1) % suggestions.length] ?? null);
    else if (event.key === "ArrowUp") setActive(suggestions.at(Math.max(activeIndex, 0) - 1) ?? null);
    else if (event.key === "Enter" && chosen !== undefined) choose(chosen);
    else if (event.key === "Escape") suggest(false);
    else return;
    event.preventDefault();
  }

  return (
    <Field label={revealHidden(blank.name)} aside={blank.required ? undefined : "Optional"} hint={blank.description}>
      {(control) => (
        <div className="completing">
          <input
            {...control}
            className="input"
            role="combobox"
            aria-autocomplete="list"
            aria-expanded={isOpen}
            aria-controls={isOpen ? listId : undefined}
            aria-activedescendant={activeIndex < 0 ? undefined : `${listId}-${activeIndex}`}
            data-autofocus
            required={blank.required}
            spellCheck={false}
            value={values[blank.name] ?? ""}
            onChange={(event) => {
              onChange(event.target.value);
              suggest(true);
            }}
            onKeyDown={handleKey}
            onClick={() => suggest(true)}
            onFocus={() => suggest(true)}
            onBlur={() => suggest(false)}
          />
          {isOpen && (
            <div
              ref={showOnTop}
              id={listId}
              className="floating completions"
              popover="manual"
              role="listbox"
              aria-label="Suggestions"
              tabIndex={-1}
              onMouseDown={(event) => event.preventDefault()}
            >
              {suggestions.map((value, index) => (
                <button
                  key={value}
                  ref={index === activeIndex ? reveal : null}
                  id={`${listId}-${index}`}
                  type="button"
                  role="option"
                  className="truncate"
                  tabIndex={-1}
                  aria-selected={index === activeIndex}
                  onClick={() => choose(value)}
                >
                  {revealHidden(value)}
                </button>
              ))}
            </div>
          )}
          {completions.status === "failed" && (
            <p className="hint floating completions" ref={showOnTop} popover="manual" role="status">
              No suggestions: {completions.error}
            </p>
          )}
        </div>
      )}
    </Field>
  );
}
