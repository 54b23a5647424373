import { setTimeout as sleep } from "node:timers/promises";
import type { Session } from "../transport/session.ts";

const ANSWER_MS = 10_000;
const AFTER_DROP_MS = 1_000;
const AFTER_REFUSAL_MS = 15_000;

interface Subscriber {
  signal: AbortSignal;
  /** Notices may have been missed. */
  onGap(): void;
  /** The stream ended, which may mean that the server did. */
  onDropped(): Promise<void>;
}

/** Asks a server for its notices: by one `listen` stream on 2026-07-28, and resource by resource before that. */
export class Subscription {
  readonly #session: Session;
  readonly #subscriber: Subscriber;
  #uris: string[] = [];
  #stream = new AbortController();

  constructor(session: Session, subscriber: Subscriber) {
    this.#session = session;
    this.#subscriber = subscriber;
  }

  /** Resolves once changes to the lists and to these resources will be heard of, or the server has refused. */
  async subscribe(wanted: string[]): Promise<void> {
    const { sdk, isModern, capabilities } = this.#session;
    const before = this.#uris;
    const uris = capabilities.resources?.subscribe ? wanted : [];
    this.#uris = uris;
    if (isModern) {
      const [previous, opened] = [this.#stream, Promise.withResolvers<void>()];
      this.#stream = new AbortController();
      void this.#listen(AbortSignal.any([this.#subscriber.signal, this.#stream.signal]), opened.resolve);
      // The streams overlap, so that nothing falls between them.
      await opened.promise;
      return previous.abort();
    }
    const options = { timeout: ANSWER_MS };
    await Promise.allSettled([
      ...uris.filter((uri) => !before.includes(uri)).map((uri) => sdk.subscribeResource({ uri }, options)),
      ...before.filter((uri) => !uris.includes(uri)).map((uri) => sdk.unsubscribeResource({ uri }, options)),
    ]);
  }

  async #listen(signal: AbortSignal, onOpened: () => void): Promise<void> {
    const { sdk, capabilities } = this.#session;
    const { tools, resources, prompts } = capabilities;
    const filter = {
      ...(tools?.listChanged && { toolsListChanged: true }),
      ...(resources?.listChanged && { resourcesListChanged: true }),
      ...(prompts?.listChanged && { promptsListChanged: true }),
      ...(this.#uris.length > 0 && { resourceSubscriptions: this.#uris }),
    };
    for (let round = 0; Object.keys(filter).length > 0 && !signal.aborted; round++) {
      const stream = await sdk.listen(filter, { signal, timeout: ANSWER_MS }).catch(() => null);
      onOpened();
      if (stream && round > 0) this.#subscriber.onGap();
      await stream?.closed;
      if (!signal.aborted) await this.#subscriber.onDropped();
      await sleep(stream ? AFTER_DROP_MS : AFTER_REFUSAL_MS, undefined, { signal }).catch(() => {});
    }
    onOpened();
  }
}
