// Anything shorter would also match ordinary words.
const MIN_LENGTH = 6;
// A shorter password may be a word such as "postgres", which real data holds too.
const MIN_LENGTH_IN_DATA = 16;
const MASK = "[secret]";

export const SECRET_NAME = /token|secret|passw|credential|auth|cookie|key$|keys?[_-]|[_-]pat$/i;

function without(secrets: string[], text: string): string {
  let masked = text;
  for (const secret of secrets) if (masked.includes(secret)) masked = masked.replaceAll(secret, MASK);
  return masked;
}

/** An address with a hole in it cannot be read, so an ordinary word is masked only where a password goes. */
function addressWithout(secrets: string[], address: string): string {
  const isWord = (secret: string): boolean => secret.length < MIN_LENGTH_IN_DATA && /^[a-z]+$/i.test(secret);
  if (!secrets.some((secret) => address.includes(secret))) return address;
  return without(
    secrets.filter((secret) => !isWord(secret)),
    address,
  )
    .replace(/(:\/\/[^/:@]*:)([^/]+)(?=@)/, (_, start, password) => start + without(secrets, password))
    .replace(/([?&;][\w-]+=)([^&;#]+)/g, (whole, name, value) =>
      SECRET_NAME.test(name.slice(1, -1)) ? name + without(secrets, value) : whole,
    );
}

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

  #forms(): string[][] {
    const own = [...this.#formsBySlot.values()].filter((forms) =>
      forms.every(({ length }) => length >= this.#minLength),
    );
    return this.#parent ? [...this.#parent.#forms(), ...own] : own;
  }

  mask(text: string): string {
    return without(this.#forms().flat(), text);
  }

  /** Masks every string in a JSON value. What holds no secret is not copied. */
  maskAll<T>(value: T): T {
    const forms = this.#forms().flat();
    const visit = (item: unknown, isAddress: boolean): unknown => {
      if (typeof item === "string") return isAddress ? addressWithout(forms, item) : without(forms, item);
      if (typeof item !== "object" || item === null) return item;
      const fields = item as Record<string, unknown>;
      let copy: typeof fields | undefined;
      for (const key of Array.isArray(item) ? item.keys() : Object.keys(item)) {
        const field = fields[key];
        const masked = visit(field, field === fields.uri || field === fields.uriTemplate);
        if (masked === field) continue;
        copy ??= (Array.isArray(item) ? [...item] : { ...item }) as typeof fields;
        copy[key] = masked;
      }
      return copy ?? item;
    };
    return forms.length > 0 ? (visit(value, false) as T) : value;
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
