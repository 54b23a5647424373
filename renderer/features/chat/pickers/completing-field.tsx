import { type KeyboardEvent, type ReactNode, useCallback, useState } from "react";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import type { Request } from "../../../../shared/ipc.ts";
import { request } from "../../../bridge/request.ts";
import { type Loaded, useLoaded } from "../../../bridge/use-loaded.ts";
import { Field } from "../../../ui/field.tsx";
import { isComposing } from "../../../ui/keyboard.ts";
import { useDebounced } from "../../../ui/use-debounced.ts";
import { useListbox } from "../../../ui/use-listbox.ts";

const TYPING_PAUSE_MS = 120;

export type CompletionSource = Pick<Request<"completions.get">, "server" | "of">;

/** The server's suggestions for one value, asked for when typing pauses. `source` must keep its identity. */
export function useCompletions(
  source: CompletionSource,
  argument: string,
  typed: Record<string, string>,
  isWanted: boolean,
): Loaded<string[]> {
  const values = useDebounced(typed, TYPING_PAUSE_MS);
  const load = useCallback(
    async () => [...new Set(await request("completions.get", { ...source, argument, values }))],
    [source, argument, values],
  );
  return useLoaded(isWanted ? load : null);
}

export interface Parameter {
  name: string;
  description: string;
  required: boolean;
}

interface CompletingFieldProps {
  parameter: Parameter;
  source: CompletionSource;
  /** All of the form's values, because suggestions for one may depend on the others. */
  values: Record<string, string>;
  onChange(value: string): void;
}

function showOnTop(list: HTMLElement | null): () => void {
  list?.showPopover();
  return () => list?.hidePopover();
}

export function CompletingField({ parameter, source, values, onChange }: CompletingFieldProps): ReactNode {
  const [isWanted, setWanted] = useState(false);
  const completions = useCompletions(source, parameter.name, values, isWanted);
  const items = completions.status === "ready" ? completions.value : [];
  const list = useListbox({ label: "Suggestions", items, isOptional: true, idOf: String, onChoose: choose });
  const isOpen = items.length > 0;

  function suggest(isOn: boolean): void {
    setWanted(isOn);
    list.resetMark();
  }

  function choose(value: string): void {
    onChange(value);
    suggest(false);
  }

  function handleKey(event: KeyboardEvent<HTMLInputElement>): void {
    if (isComposing(event)) return;
    if (event.key === "Enter" && !list.hasMark) suggest(false);
    else if (event.key === (isOpen ? "Escape" : "ArrowDown")) {
      event.preventDefault();
      suggest(!isOpen);
    } else if (isOpen) list.inputProps.onKeyDown?.(event);
  }

  return (
    <Field
      label={revealHidden(parameter.name)}
      aside={parameter.required ? undefined : "Optional"}
      hint={parameter.description}
    >
      {(control) => (
        <div className="completing">
          <input
            {...control}
            {...list.inputProps}
            className="input"
            data-autofocus
            required={parameter.required}
            value={values[parameter.name] ?? ""}
            onChange={(event) => {
              onChange(event.target.value);
              suggest(true);
            }}
            onKeyDown={handleKey}
            onClick={() => suggest(true)}
            onFocus={() => suggest(true)}
            onBlur={() => suggest(false)}
          />
          <div {...list.listProps} ref={isOpen ? showOnTop : null} className="floating completions" popover="manual">
            {items.map((value, index) => (
              <div key={value} {...list.optionProps(index)} className="truncate">
                {revealHidden(value)}
              </div>
            ))}
          </div>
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
