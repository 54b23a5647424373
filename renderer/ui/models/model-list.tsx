import { Check, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Chat } from "../../../shared/chat.ts";
import type { ProviderSummary } from "../../../shared/settings.ts";
import { SearchList } from "../search-list.tsx";
import { Spinner } from "../states.tsx";
import { type Choice, choicesFor } from "./choices.ts";
import { shortModelName } from "./model-name.ts";
import { useListings } from "./use-listings.ts";

export interface ModelSources {
  providers: ProviderSummary[];
  defaultModel: string | null;
  /** Their models are offered too. */
  chats: Chat[] | null;
}

export interface ModelListProps {
  sources: ModelSources;
  chosen: string | null;
  /** Adds the choice of following the default model. */
  offersDefault: boolean;
  onChoose(model: string | null): void;
}

export function ModelList({ sources, chosen, offersDefault, onChoose }: ModelListProps): ReactNode {
  const { providers, defaultModel, chats } = sources;
  const { listed, problems } = useListings(providers);
  const [search, setSearch] = useState("");

  const names = providers.map(({ name }) => name);
  const known = [chosen, defaultModel, ...(chats ?? []).map(({ model }) => model)].filter((model) => model !== null);
  const choices: Choice[] = choicesFor(search, { providers: names, listed, known });
  if (offersDefault && defaultModel && search === "")
    choices.unshift({ model: null, label: "Default", detail: shortModelName(defaultModel) });

  const waitingFor = names.filter((name) => !listed.has(name) && !problems.has(name));

  const show = ({ model, label, detail }: Choice): ReactNode => (
    <>
      <Check visibility={model === chosen ? undefined : "hidden"} />
      <span className="truncate" title={model ?? undefined}>
        {label}
      </span>
      <span className="hint truncate push">{detail}</span>
    </>
  );

  return (
    <SearchList
      label="Search models"
      placeholder="Search, or type a model's id"
      listLabel="Models"
      search={search}
      items={choices}
      initialId={chosen ?? undefined}
      idOf={({ model }) => model ?? ""}
      show={show}
      onSearch={setSearch}
      onChoose={({ model }) => onChoose(model)}
    >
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
    </SearchList>
  );
}
