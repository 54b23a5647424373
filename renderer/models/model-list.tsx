import "./model-list.css";
import { Check, Search, TriangleAlert } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from "react";
import { useChats } from "../chats/store.ts";
import { useSettings } from "../settings/store.ts";
import { isComposing } from "../ui/keyboard.ts";
import { Spinner } from "../ui/states.tsx";
import { type Choice, choicesFor } from "./choices.ts";
import { shortModelName } from "./model-name.ts";
import { useListings } from "./use-listings.ts";

export interface ModelListProps {
  chosen: string | null;
  /** Adds the choice of following the default model. */
  offersDefault: boolean;
  onChoose(model: string | null): void;
}

export function ModelList({ chosen, offersDefault, onChoose }: ModelListProps): ReactNode {
  const { providers, model: defaultModel } = useSettings();
  const chats = useChats((state) => state.chats);
  const { listed, problems } = useListings(providers);
  const [search, setSearch] = useState("");
  // By model rather than by position, because providers answer while the list is in use.
  const [marked, setMarked] = useState<string | null | undefined>(chosen);
  const listId = useId();

  const names = providers.map(({ name }) => name);
  const known = [chosen, defaultModel, ...(chats ?? []).map(({ model }) => model)].filter((model) => model !== null);
  const choices: Choice[] = choicesFor(search, { providers: names, listed, known });
  if (offersDefault && defaultModel && search === "")
    choices.unshift({ model: null, label: "Default", detail: shortModelName(defaultModel) });
  const active = Math.max(
    choices.findIndex(({ model }) => model === marked),
    0,
  );
  const activeId = choices.length > 0 ? `${listId}-${active}` : undefined;
  const waitingFor = names.filter((name) => !listed.has(name) && !problems.has(name));

  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  function handleKey(event: KeyboardEvent): void {
    const choice = choices[active];
    if (!choice || isComposing(event)) return;
    if (event.key === "Enter") onChoose(choice.model);
    else if (event.key === "ArrowDown") setMarked(choices[(active + 1) % choices.length]?.model);
    else if (event.key === "ArrowUp") setMarked(choices.at(active - 1)?.model);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <div className="row model-search">
        <Search />
        <input
          // biome-ignore lint/a11y/noAutofocus: the menu was just opened to search it
          autoFocus
          role="combobox"
          aria-label="Search models"
          aria-expanded={choices.length > 0}
          aria-controls={listId}
          aria-activedescendant={activeId}
          placeholder="Search, or type a model's id"
          spellCheck={false}
          value={search}
          onChange={({ target }) => {
            setSearch(target.value);
            setMarked(undefined);
          }}
          onKeyDown={handleKey}
        />
      </div>
      <div id={listId} className="model-options" role="listbox" aria-label="Models" hidden={choices.length === 0}>
        {choices.map(({ model, label, detail }, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the search field takes the keys
          <div
            key={model}
            id={`${listId}-${index}`}
            className="row model-option"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            title={model ?? undefined}
            onMouseMove={() => setMarked(model)}
            onClick={() => onChoose(model)}
          >
            <Check visibility={model === chosen ? undefined : "hidden"} />
            <span className="truncate">{label}</span>
            <span className="hint truncate push">{detail}</span>
          </div>
        ))}
      </div>
      <div className="model-notes hint" role="status">
        {waitingFor.length > 0 && (
          <p>
            <Spinner />
            Asking {waitingFor.join(", ")}…
          </p>
        )}
        {[...problems].map(([name, problem]) => (
          <p key={name} title={problem}>
            <TriangleAlert className="toned" data-tone="warning" />
            <span>{problem}</span>
          </p>
        ))}
        {choices.length === 0 && waitingFor.length === 0 && (
          <p>{providers.length === 0 ? "No provider is set up yet." : "No model found. Type its id to use it."}</p>
        )}
      </div>
    </>
  );
}
