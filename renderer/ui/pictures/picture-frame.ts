import { PICTURE_SCHEME, type PicturePage } from "../../../shared/pictures.ts";

/** A sandboxed frame with no bridge and no network. */
export class PictureFrame {
  readonly element = document.createElement("iframe");
  readonly #removed = new AbortController();
  readonly #loaded = new Promise((resolve) => this.element.addEventListener("load", resolve, { once: true }));

  constructor(page: PicturePage, place: Element) {
    // Chromium gives each host a process, and ends it with its last frame. What may loop gets one of its own.
    const host = page === "show" ? page : `p${crypto.randomUUID()}`;
    this.element.sandbox.value = "allow-scripts";
    if (page === "preview") {
      // Many pages fail without storage. The origin is this showing's alone, and what it stores stays in memory.
      this.element.sandbox.add("allow-same-origin", "allow-forms");
      this.element.toggleAttribute("credentialless");
    }
    this.element.referrerPolicy = "no-referrer";
    this.element.src = `${PICTURE_SCHEME}://${host}/${page}`;
    place.append(this.element);
  }

  async send(message: unknown): Promise<void> {
    await this.#loaded;
    this.element.contentWindow?.postMessage(message, "*");
  }

  listen<Message>(listener: (message: Message) => void): void {
    const hear = ({ source, data }: MessageEvent): unknown => source === this.element.contentWindow && listener(data);
    addEventListener("message", hear, { signal: this.#removed.signal });
  }

  remove(): void {
    this.#removed.abort();
    this.element.remove();
  }
}
