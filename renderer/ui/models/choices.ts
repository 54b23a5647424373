import type { ListedModel } from "../../../shared/settings.ts";
import { modelIdAt, shortModelName } from "./model-name.ts";

export interface Choice {
  /** Null follows the default. */
  model: string | null;
  label: string;
  detail: string;
}

interface Sources {
  providers: string[];
  /** Each provider's own list, once it has answered. */
  listed: ReadonlyMap<string, ListedModel[]>;
  /** Models in use, which a provider may not list. They come first. */
  known: string[];
}

/** What a search finds, then the search itself as an id, for a provider that lists too little or nothing. */
export function choicesFor(search: string, { providers, listed, known }: Sources): Choice[] {
  const typed = search.trim();
  const words = typed.toLowerCase().split(/\s+/);
  const all = new Map<string, Choice>();

  function add(provider: string, { id, name }: ListedModel): void {
    const model = `${provider}/${id}`;
    all.set(model, { model, label: name ?? shortModelName(model).slice(provider.length + 1), detail: provider });
  }

  for (const model of known) {
    for (const provider of providers) {
      const id = modelIdAt(provider, model);
      if (id) add(provider, { id });
    }
  }
  for (const provider of providers) for (const model of listed.get(provider) ?? []) add(provider, model);

  const found = [...all.values()].filter(({ model, label }) =>
    words.every((word) => `${model} ${label}`.toLowerCase().includes(word)),
  );
  if (typed === "" || words.length > 1) return found;

  // "openai/gpt-5" is a provider and an id, but also an id at a gateway.
  const asWritten = providers.flatMap((provider) => {
    const id = modelIdAt(provider, typed);
    return id ? [{ provider, id }] : [];
  });
  const asId = providers.filter((it) => modelIdAt(it, typed) === null).map((provider) => ({ provider, id: typed }));
  const unlisted = [...asWritten, ...asId]
    .map(({ provider, id }) => ({ model: `${provider}/${id}`, label: `Use “${id}”`, detail: provider }))
    .filter(({ model }) => !all.has(model));
  return [...found, ...unlisted];
}
