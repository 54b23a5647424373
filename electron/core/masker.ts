// Anything shorter would also match ordinary words.
const MIN_LENGTH = 6;
const MASK = "[secret]";

export const SECRET_NAME = /token|secret|passw|credential|auth|cookie|key$|keys?[_-]|[_-]pat$/i;

/** Replaces known secrets wherever a server or a provider repeats them. */
export class Masker {
  readonly #secrets = new Set<string>();
  readonly #parent: Masker | undefined;

  constructor(parent?: Masker) {
    this.#parent = parent;
  }

  add(secret: string): void {
    if (secret.length < MIN_LENGTH) return;
    const inJson = JSON.stringify(secret).slice(1, -1);
    const forms = [JSON.stringify(inJson).slice(1, -1), inJson, encodeURIComponent(secret.toWellFormed()), secret];
    for (const form of forms) this.#secrets.add(form);
  }

  mask(text: string): string {
    let masked = this.#parent?.mask(text) ?? text;
    for (const secret of this.#secrets) masked = masked.replaceAll(secret, MASK);
    return masked;
  }

  /** Masks every string in a JSON value. */
  maskAll<T>(value: T): T {
    if (this.#secrets.size === 0 && !this.#parent) return value;
    return JSON.parse(JSON.stringify(value, (_key, item) => (typeof item === "string" ? this.mask(item) : item)));
  }
}
