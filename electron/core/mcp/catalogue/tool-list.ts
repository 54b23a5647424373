import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../../../shared/errors.ts";
import { fingerprint, fingerprintOnce } from "../../base/fingerprint.ts";
import type { Masker } from "../../base/masker.ts";
import { mapInSlices, yieldToEventLoop } from "../../base/slices.ts";
import { maskDefinition } from "../requests/mask-prose.ts";
import type { Session } from "../transport/session.ts";
import { type Catalogue, listTools } from "./listing.ts";

const LIST_MS = 30_000;
const FIRST_RETRY_MS = 1_000;
const MAX_RETRY_MS = 60_000;
/** Most servers say 0, which would put a listing before every turn. */
const MIN_FRESH_MS = 60_000;

interface ToolListOptions {
  masker: Masker;
  /** Aborts when the client ends. */
  lifetime: AbortSignal;
  session(): Session;
  /** Resolves when the client's first listing is over. */
  opened(): Promise<unknown>;
  /** Resolves when no call is running. */
  idle(): Promise<void>;
  /** `unmasked` is a new listing before it was masked. */
  onCatalogue(catalogue: Catalogue, toolsVersion: string, unmasked?: Catalogue): Promise<void>;
}

/** Keeps one server's tools up to date for as long as its client lives. */
export class ToolList {
  readonly #options: ToolListOptions;
  #listing: Promise<void> = Promise.resolve();
  #isQueued = false;
  #catalogue: Catalogue | undefined;
  #version = "";
  #failures = 0;
  #staleAt = Number.POSITIVE_INFINITY;

  constructor(options: ToolListOptions) {
    this.#options = options;
  }

  async list(signal: AbortSignal): Promise<void> {
    const { masker } = this.#options;
    const hadTools = Boolean(this.#catalogue?.tools.length);
    const { tools, freshMs, ...rest } = await listTools(this.#options.session(), signal, hadTools);
    await masker.catchUp();
    const masked = await mapInSlices(tools, (tool) => maskDefinition(tool, masker));
    this.#version = fingerprint(await mapInSlices(masked, fingerprintOnce));
    this.#catalogue = { ...masker.maskAll(rest), tools: masked };
    this.#failures = 0;
    this.#staleAt = Date.now() + Math.max(freshMs, MIN_FRESH_MS);
    await this.#announce(this.#catalogue, { ...rest, tools });
    await yieldToEventLoop();
  }

  async #announce(catalogue: Catalogue, unmasked?: Catalogue): Promise<void> {
    if (!this.#options.lifetime.aborted) await this.#options.onCatalogue(catalogue, this.#version, unmasked);
  }

  /** However many notices arrive during one listing, one more follows it. */
  refresh(): void {
    if (this.#isQueued) return;
    this.#isQueued = true;
    this.#staleAt = Number.POSITIVE_INFINITY;
    this.#listing = Promise.all([this.#options.opened(), this.#listing]).then(() => {
      this.#isQueued = false;
      const signal = AbortSignal.any([this.#options.lifetime, AbortSignal.timeout(LIST_MS)]);
      return this.list(signal).catch((error) => void this.#retry(error));
    });
  }

  refreshIfStale(): void {
    if (Date.now() >= this.#staleAt) this.refresh();
  }

  /** The server may only be busy with a call, which ending it would lose. */
  async #retry(error: unknown): Promise<void> {
    const [catalogue, { lifetime: signal, masker, idle }] = [this.#catalogue, this.#options];
    if (!catalogue || signal.aborted) return;
    const cause = masker.mask(messageOf(error)).slice(0, 300);
    const warning = `Its tools may have changed but could not be listed, so these are the earlier ones. ${cause}`;
    void this.#announce({ ...catalogue, warnings: [warning, ...catalogue.warnings] });
    const failures = ++this.#failures;
    await sleep(Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), MAX_RETRY_MS), undefined, { signal }).catch(() => {});
    await idle();
    if (!signal.aborted && failures === this.#failures) this.refresh();
  }

  /** Resolves when the tools reflect every change that the server has announced so far. */
  listed(): Promise<void> {
    return this.#listing;
  }
}
