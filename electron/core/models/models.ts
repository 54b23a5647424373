import { ConfigError, type ConfigFile } from "../config/config-file.ts";
import type { Provider, Settings } from "../config/settings.ts";
import { expand, expandValues, VariableError, type VariableSources } from "../config/variables.ts";
import type { Masker } from "../masker.ts";
import type { Fetch } from "../network.ts";
import { type Model, ModelError } from "./model.ts";
import type { ProviderPlace } from "./provider-errors.ts";

const DEFAULT_CONTEXT_WINDOW = 32_768;

export interface ModelSetup extends ProviderPlace {
  apiKey: string | undefined;
  headers: Record<string, string>;
  fetch: Fetch;
}

interface ModelServices {
  variables: VariableSources;
  fetch: Fetch;
  masker: Masker;
}

/** Finds the model that a name such as `local/qwen3` stands for. Adapters are loaded on first use. */
export class Models {
  readonly #settings: ConfigFile<Settings>;
  readonly #services: ModelServices;

  constructor(settings: ConfigFile<Settings>, services: ModelServices) {
    this.#settings = settings;
    this.#services = services;
  }

  #locate(model: string): { name: string; modelId: string; provider: Provider | undefined } {
    const [name = "", ...rest] = model.split("/");
    const { providers } = this.#settings.value;
    return { name, modelId: rest.join("/"), provider: Object.hasOwn(providers, name) ? providers[name] : undefined };
  }

  /** A chat's own choice, else the default. */
  choose(chosen: string | null): string {
    const { value, problem } = this.#settings;
    const model = chosen ?? value.model;
    if (model) return model;
    const advice = `No model is set up. Add one in Settings, or in ${this.#settings.path}.`;
    throw new ModelError("setup", problem ? new ConfigError(problem).message : advice);
  }

  contextWindow(chosen: string | null): number {
    return this.#locate(chosen ?? this.#settings.value.model ?? "").provider?.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  }

  async open(model: string): Promise<Model> {
    const { name, modelId, provider } = this.#locate(model);
    const misconfigured = (reason: string): ModelError =>
      new ModelError("setup", `Cannot use the model "${model}". ${reason}`);
    if (!provider || !modelId)
      throw misconfigured(`Write it as PROVIDER/MODEL, with a provider from ${this.#settings.path}.`);
    if (provider.type !== "openai-compatible") throw misconfigured(`The type "${provider.type}" is not supported yet.`);
    const { variables, fetch, masker } = this.#services;
    try {
      const baseUrl = await expand(provider.baseUrl ?? "", variables);
      if (!/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? ""))
        throw misconfigured('Its provider needs a "baseUrl" that starts with http:// or https://.');
      const apiKey = (await expand(provider.apiKey ?? "", variables)).trim() || undefined;
      masker.add(apiKey ?? "");
      const headers = await expandValues(provider.headers ?? {}, variables);
      return (await import("./openai-compatible.ts")).createModel({ name, modelId, baseUrl, apiKey, headers, fetch });
    } catch (error) {
      throw error instanceof VariableError ? misconfigured(`${error.message} ${error.fix}`) : error;
    }
  }
}
