import type { Usage } from "../../../shared/chat.ts";
import type { ModelCheck } from "../../../shared/model-check.ts";
import { isCloud, type ListedModel, type ProviderType } from "../../../shared/settings.ts";
import { loadUndici } from "../base/network.ts";
import { ConfigError, type ConfigFile } from "../config/config-file.ts";
import type { Provider, Settings } from "../config/settings.ts";
import { costOf, hasPrice } from "./cost.ts";
import { type Endpoint, type EndpointServices, type ModelSetup, type RemoteType, resolveEndpoint } from "./endpoint.ts";
import { type Fallback, withFallbacks } from "./fallbacks.ts";
import { listModels } from "./listing.ts";
import { type Model, ModelError, type ModelRequest } from "./model.ts";
import { FALLBACK_CONTEXT_WINDOW, IMAGE_TYPES } from "./providers.ts";
import { withAdaptedSchemas } from "./schemas/adapt.ts";
import { SCHEMA_SUPPORT } from "./schemas/support.ts";
import { withWatchdog } from "./watchdog.ts";
import { ContextWindows, type NamedModel, type WindowTables } from "./windows.ts";

// A model may reason, or a laptop read a long chat, for many minutes without a word.
const IDLE_SECONDS = 900;
const TEST_IDLE_SECONDS = 120;
/** How long a turn waits for the list that gives its window. */
const SIZING_MS = 3_000;

const ADAPTERS: Record<RemoteType, () => Promise<{ createModel(setup: ModelSetup): Model }>> = {
  anthropic: () => import("./adapters/anthropic.ts"),
  openai: () => import("./adapters/openai.ts"),
  google: () => import("./adapters/google.ts"),
  azure: () => import("./adapters/azure.ts"),
  bedrock: () => import("./adapters/bedrock.ts"),
  vertex: () => import("./adapters/vertex.ts"),
  "openai-compatible": () => import("./adapters/openai-compatible.ts"),
  ollama: () => import("./adapters/ollama.ts"),
};

const GREETING: ModelRequest = {
  system: "This is a test of the connection.",
  tools: [],
  messages: [{ role: "user", content: [{ type: "text", text: "Reply with the one word OK." }] }],
};

interface BuiltinModels {
  model(modelId: string, options: { contextWindow?: number }): Model;
  list(): ListedModel[];
  close(): Promise<void> | void;
}

interface ModelServices extends EndpointServices {
  builtin?: BuiltinModels;
  tables: WindowTables;
}

/** Finds the model that a name such as `local/qwen3` stands for. Adapters are loaded on first use. */
export class Models {
  readonly #settings: ConfigFile<Settings>;
  readonly #services: ModelServices;
  readonly #windows: ContextWindows;
  /** By a model's address. */
  readonly #learnt = new Map<string, Set<Fallback>>();

  constructor(settings: ConfigFile<Settings>, services: ModelServices) {
    this.#settings = settings;
    this.#services = services;
    this.#windows = new ContextWindows(services.tables);
  }

  #find(model: string): NamedModel | undefined {
    const [name = "", ...rest] = model.split("/");
    const { providers } = this.#settings.value;
    const provider = Object.hasOwn(providers, name) ? providers[name] : undefined;
    const modelId = rest.join("/");
    return provider && modelId ? { name, modelId, provider } : undefined;
  }

  #require(model: string): NamedModel {
    const found = this.#find(model);
    if (found) return found;
    const advice = `Write it as PROVIDER/MODEL, with a provider from ${this.#settings.path}.`;
    throw new ModelError("setup", `Cannot use the model "${model}". ${advice}`);
  }

  get #builtin(): BuiltinModels {
    if (this.#services.builtin) return this.#services.builtin;
    throw new ModelError("setup", "The built-in model is not available here. Choose another provider.");
  }

  async #endpoint(name: string, provider: Provider & { type: RemoteType }): Promise<Endpoint> {
    const { type } = provider;
    if (!isCloud(type)) return resolveEndpoint(name, provider, this.#services);
    const { resolveCloud } = await import("./clouds/cloud-endpoint.ts");
    return resolveCloud(name, { ...provider, type }, this.#services);
  }

  async #connect(
    name: string,
    provider: Provider,
    modelId: string,
    check?: (request: ModelRequest) => void,
  ): Promise<Model> {
    const checked = (model: Model): Model => ({
      step(request, signal) {
        check?.(request);
        return model.step(request, signal);
      },
    });
    const { type, idleSeconds = IDLE_SECONDS } = provider;
    const contextWindow = this.#windows.of({ name, provider, modelId });
    if (type === "builtin")
      return withAdaptedSchemas(checked(this.#builtin.model(modelId, { contextWindow })), SCHEMA_SUPPORT[type]);
    const setup = { ...(await this.#endpoint(name, { ...provider, type })), modelId, contextWindow };
    const adapter = (await loadUndici().then(ADAPTERS[type])).createModel(setup);
    const watched = checked(withWatchdog(adapter, setup, idleSeconds));
    return withAdaptedSchemas(withFallbacks(watched, this.#learntOf(setup)), SCHEMA_SUPPORT[type]);
  }

  #learntOf({ type, baseUrl, modelId }: ModelSetup): Set<Fallback> {
    const key = JSON.stringify([type, baseUrl, modelId]);
    const learnt = this.#learnt.get(key) ?? new Set();
    this.#learnt.set(key, learnt);
    return learnt;
  }

  /** Providers repeat a wrong key in their complaint about it. */
  #masked(error: unknown): unknown {
    if (!(error instanceof ModelError)) return error;
    return new ModelError(error.kind, this.#services.masker.mask(error.message), error.retryAfterMs);
  }

  /** A chat's own choice, else the default. */
  choose(chosen: string | null): string {
    const { value, problem } = this.#settings;
    const model = chosen ?? value.model;
    if (model) return model;
    const advice = `No model is set up. Add one in Settings, or in ${this.#settings.path}.`;
    throw new ModelError("setup", problem ? new ConfigError(problem).message : advice);
  }

  typeOf(model: string): ProviderType {
    return this.#require(model).provider.type;
  }

  contextWindow(chosen: string | null): number {
    const found = this.#find(chosen ?? this.#settings.value.model ?? "");
    return found ? this.#windows.of(found) : FALLBACK_CONTEXT_WINDOW;
  }

  /** Makes `contextWindow` as exact as it can be without a request. */
  async lookUpWindow(chosen: string | null): Promise<void> {
    const found = this.#find(chosen ?? this.#settings.value.model ?? "");
    if (found) await this.#windows.lookUp(found);
  }

  /** The same, but it may ask the provider for its list. */
  async refreshWindow(chosen: string | null, signal?: AbortSignal): Promise<void> {
    const found = this.#find(chosen ?? this.#settings.value.model ?? "");
    const timeUp = (): AbortSignal => AbortSignal.any([AbortSignal.timeout(SIZING_MS), ...(signal ? [signal] : [])]);
    if (found) await this.#windows.refresh(found, () => this.#list(found.name, found.provider, timeUp()));
  }

  costOf(model: string, used: Usage): Promise<number | null> {
    return costOf(this.#settings.value, model, used);
  }

  hasPrice(model: string): Promise<boolean> {
    return hasPrice(this.#settings.value, model);
  }

  /** Loads the code that a first request would otherwise wait for. It sends nothing. */
  async preload(chosen: string | null): Promise<void> {
    const type = this.#find(chosen ?? this.#settings.value.model ?? "")?.provider.type;
    if (type && type !== "builtin") await Promise.all([loadUndici().then(ADAPTERS[type]), this.lookUpWindow(chosen)]);
  }

  /**
   * The model remembers what its provider refused, for as long as the caller keeps it. `check` runs just before each
   * request, also one that is repeated, and throws to keep it from leaving.
   */
  async open(model: string, check?: () => void): Promise<Model> {
    const { name, provider, modelId } = this.#require(model);
    await this.lookUpWindow(model);
    return this.#connect(name, provider, modelId, check);
  }

  async #list(name: string, provider: Provider, signal?: AbortSignal): Promise<ListedModel[]> {
    const { type } = provider;
    if (type === "builtin") return this.#builtin.list();
    return listModels(await this.#endpoint(name, { ...provider, type }), signal);
  }

  /** Asks a provider, which need not be saved yet, for its models. */
  async list(name: string, provider: Provider): Promise<ListedModel[]> {
    try {
      const listed = await this.#list(name, provider);
      this.#windows.record(provider, listed);
      return listed;
    } catch (error) {
      throw this.#masked(error);
    }
  }

  /** Throws unless the model starts to speak. On a CPU that takes seconds, where a whole check takes minutes. */
  async tryOut(name: string, provider: Provider, modelId: string): Promise<void> {
    const hangUp = new AbortController();
    try {
      const model = await this.#connect(name, { idleSeconds: TEST_IDLE_SECONDS, ...provider }, modelId);
      for await (const event of model.step(GREETING, hangUp.signal)) if ("block" in event && event.text) return;
    } catch (error) {
      throw this.#masked(error);
    } finally {
      hangUp.abort();
    }
  }

  /** Runs a short real exchange with a model, whose provider need not be saved yet. */
  async check(name: string, provider: Provider, modelId: string): Promise<ModelCheck> {
    const { checkModel } = await import("./check.ts");
    const check = await checkModel({
      name: `${name}/${modelId}`,
      takesImages: IMAGE_TYPES[provider.type].length > 0,
      open: (onRequest) => this.#connect(name, { idleSeconds: TEST_IDLE_SECONDS, ...provider }, modelId, onRequest),
    });
    const { masker } = this.#services;
    return { ...check, parts: check.parts.map((part) => ({ ...part, detail: masker.mask(part.detail) })) };
  }

  async close(): Promise<void> {
    await this.#services.builtin?.close();
  }
}
