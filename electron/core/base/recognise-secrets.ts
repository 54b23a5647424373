/** Any name that might be a secret's. Stored approvals depend on it through `launchIdentity`, so it must not change. */
export const SECRET_NAME = /token|secret|passw|credential|auth|cookie|key$|keys?[_-]|[_-]pat$/i;

const NAMES_A_PLACE = /[_-](file|path|url|dir|type|mode|sock)$/i;
const SHORT_SECRET_NAME = /(^|[_-])(pass|passphrase|pat)$|[_-]pwd$/i;
const LOOKALIKE = /author(?!i[sz]ation)|tokeni[sz]|(?<![a-z])(max|min|num)[\w-]*tokens|(public|project)[_-]?key/gi;
const NAMES_A_SETTING =
  /([_-]|(?<=client))(name|id|email|user(name)?|domain|host|uri|endpoint|method|provider|scopes?|limit|ttl|timeout)$/i;
const KEY_PREFIX = /^(sk-|gh[opsu]_|github_pat_|glpat-|xox[abp]-)[\w-]{16,}$/;
const ADDRESS_PASSWORD = /:\/\/[^/:@]*:([^/]+)@/d;
const SCHEME = /^(Bearer|Basic|token) /i;

const SEPARATORS = /[\s_.,:/\\@'~-]+/;
const WORD_OR_NUMBER = /^(\p{Lu}*|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+(\p{Lu}\p{Ll}{2,})*)\d*$/u;

/**
 * Whether real data could hold the same text by chance: anything short, and anything made of words and numbers, but
 * for a long run of them that is no phrase, address or path.
 */
export function couldBeOrdinary(value: string): boolean {
  if (value.length < 8 || /^[\d\s.,:+-]{0,20}$/.test(value)) return true;
  if (!value.split(SEPARATORS).every((piece) => piece.length < 16 && WORD_OR_NUMBER.test(piece))) return false;
  return /[\s./\\@]/.test(value) || value.length < (/\d/.test(value) ? 16 : 20);
}

/** `API_TOKEN` is one. `MAX_TOKENS` and `GIT_AUTHOR_NAME` only look like it. */
export function isSecretName(name: string): boolean {
  if (NAMES_A_PLACE.test(name) || NAMES_A_SETTING.test(name)) return false;
  return SECRET_NAME.test(name.replace(LOOKALIKE, "")) || SHORT_SECRET_NAME.test(name);
}

/** A part of some text that may be a secret. */
export interface Suspect {
  /** The variable, header, parameter or flag that it is given to. */
  name: string;
  value: string;
  start: number;
  isPassword: boolean;
  /** Otherwise its name only resembles a secret's. */
  isSecret: boolean;
}

/** What may be secret in a named value: the password of an address, else the value without a word such as `Bearer`. */
export function suspectIn(name: string, text: string): Suspect | undefined {
  const [from, to] = ADDRESS_PASSWORD.exec(text)?.indices?.[1] ?? [];
  if (from !== undefined) return { name, value: text.slice(from, to), start: from, isPassword: true, isSecret: true };
  const value = text.replace(SCHEME, "");
  const isSecret = isSecretName(name) || KEY_PREFIX.test(value);
  if (!text || !(isSecret || hasSuspectName(name))) return undefined;
  return { name, value, start: text.length - value.length, isPassword: false, isSecret };
}

export function hasSuspectName(name: string): boolean {
  return SECRET_NAME.test(name) && !NAMES_A_PLACE.test(name);
}

/** Reads `--token=VALUE`, `--token VALUE`, `TOKEN=VALUE` and `Authorization: VALUE`. The text ends the argument. */
export function namedArgument(arg: string, previous = ""): [name: string, text: string] {
  const [, name, value = ""] = /^([\w-]+)(?:=|: ?(?!\/\/))(.*)/s.exec(arg) ?? [];
  if (name) return [name, value];
  return [/^--?[\w-]+$/.test(previous) && !arg.startsWith("-") ? previous : "", arg];
}

/** The same as `suspectIn`, and also the parameters of an address or a connection string. */
export function suspectsIn(name: string, text: string): Suspect[] {
  const whole = suspectIn(name, text);
  if (whole && !whole.isPassword) return [whole];
  const from = whole ? whole.start + whole.value.length : 0;
  const parameters = text.slice(from).matchAll(text.includes("://") ? /[?&]([^=&?]+)=([^&#]+)/g : /;(\w+)=([^;]+)/g);
  const inParameters = Array.from(parameters, ({ 0: all, 1: key = "", 2: value = "", index }) => {
    const found = suspectIn(key, value);
    return found ? [{ ...found, start: from + index + all.length - value.length + found.start }] : [];
  });
  return [...(whole ? [whole] : []), ...inParameters.flat()];
}

/** The secrets among variables or headers. */
export function secretsAmong(values: Record<string, string | undefined>): string[] {
  return Object.entries(values).flatMap(([name, text = ""]) =>
    suspectsIn(name, text).flatMap(({ value, isSecret }) => (isSecret ? [value] : [])),
  );
}

export function secretsInArguments(args: string[]): string[] {
  return args.flatMap((arg, index) => secretsAmong(Object.fromEntries([namedArgument(arg, args[index - 1])])));
}
