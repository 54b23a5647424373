// Anything shorter would also match ordinary words.
const MIN_LENGTH = 6;
// A shorter password may be a word such as "postgres", which real data holds too.
const MIN_LENGTH_IN_DATA = 16;
const MASK = "[secret]";

export const SECRET_NAME = /token|secret|passw|credential|auth|cookie|key$|keys?[_-]|[_-]pat$/i;

/** Replaces known secrets wherever a server or a provider repeats them. */
export class Masker {
  #minLength = 0;
  #formsBySlot = new Map<string, string[]>();
  readonly #parent: Masker | undefined;

  constructor(parent?: Masker) {
    this.#parent = parent;
  }

  /** A secret replaces the last one in its `slot`, so that short-lived tokens do not pile up. */
  add(secret: string, slot = secret): void {
    if (secret.length < MIN_LENGTH) return;
    const inJson = JSON.stringify(secret).slice(1, -1);
    const forms = [JSON.stringify(inJson).slice(1, -1), inJson, encodeURIComponent(secret.toWellFormed()), secret];
    this.#formsBySlot.set(slot, [...new Set(forms)]);
  }

  /** A view for results, which leaves out this masker's own short secrets, though not its parent's. */
  forData(): Masker {
    const view = new Masker(this.#parent);
    view.#formsBySlot = this.#formsBySlot;
    view.#minLength = MIN_LENGTH_IN_DATA;
    return view;
  }

  mask(text: string): string {
    let masked = this.#parent?.mask(text) ?? text;
    for (const forms of this.#formsBySlot.values()) {
      if (forms.some((form) => form.length < this.#minLength)) continue;
      for (const form of forms) masked = masked.replaceAll(form, MASK);
    }
    return masked;
  }

  /** Masks every string in a JSON value. */
  maskAll<T>(value: T): T {
    if (typeof value === "string") return this.mask(value) as T;
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.maskAll(item)) as T;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.maskAll(item)])) as T;
  }
}

/** The values that look secret, by their name or as the password in an address. */
export function secretsAmong(values: Record<string, string | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value = ""]) => {
    const password = /:\/\/[^/:@]*:([^/]+)@/.exec(value)?.[1];
    const isNamedSecret = SECRET_NAME.test(name) && !/(_|-)(file|path|url|dir|type|mode|sock)$/i.test(name);
    return password ? [password] : isNamedSecret && value ? [value.replace(/^(Bearer|Basic|token) /i, "")] : [];
  });
}

/** The same for `--token=VALUE`, `--token VALUE`, `TOKEN=VALUE` and `Authorization: VALUE` among arguments. */
export function secretsInArguments(args: string[]): string[] {
  return args.flatMap((arg, index) => {
    const [, name, value] = /^([\w-]+)(?:=|: ?(?!\/\/))(.*)/.exec(arg) ?? [];
    const flag = args[index - 1] ?? "";
    if (name) return secretsAmong({ [name]: value });
    return secretsAmong({ [/^--?[\w-]+$/.test(flag) && !arg.startsWith("-") ? flag : ""]: arg });
  });
}
