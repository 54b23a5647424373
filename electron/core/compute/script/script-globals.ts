/** All that the code in QuickJS can reach of the worker. Text crosses as JSON, since a C string ends at a NUL. */
export interface Outside {
  mark: string;
  markLongNumbers(json: string): string | undefined;
  /** Returns the request's position. */
  request(json: string): number;
  log(json: string): void;
  /** `json` holds a message and a stack. */
  fail(json: string): void;
}

export interface Inside {
  /** `script` is what `trackAsync` made. */
  start(script: (track: (promise: Promise<unknown>) => Promise<unknown>) => () => Promise<unknown>): void;
  /** `data` is JSON text, which for a result is parsed only if the script looks at it. */
  answer(position: number, json: string, data?: string): void;
  /** Fails the script with the first rejection that nothing has handled. */
  failUnhandled(): void;
  /** As JSON: null while the script has not returned. */
  returned(): string;
}

/** Its source text runs in QuickJS before the script, so it can use nothing else of this file. */
export function installGlobals(outside: Outside): Inside {
  const { mark } = outside;
  const { parse, stringify } = JSON;
  const markedNumbers = new RegExp(`"${mark}([-+.\\deE]+)"`, "g");
  const isMarked = (value: unknown): value is string => typeof value === "string" && value.startsWith(mark);

  /** It computes as the nearest double, and is written with all its digits. */
  class LongDecimal extends Number {
    readonly #digits: string;
    constructor(digits: string) {
      super(digits);
      this.#digits = digits;
    }
    override toString(): string {
      return this.#digits;
    }
  }

  type Visitor = (this: Record<string, unknown>, key: string, value: unknown) => unknown;

  function parseExactly(input: unknown, reviver?: Visitor): unknown {
    const text = String(input);
    const marked = !text.includes("\0") && outside.markLongNumbers(text);
    if (!marked) return parse(text, reviver);
    return parse(marked, function (key, found) {
      const digits = isMarked(found) && found.slice(mark.length);
      const value = !digits ? found : /^-?\d+$/.test(digits) ? BigInt(digits) : new LongDecimal(digits);
      return reviver ? reviver.call(this, key, value) : value;
    });
  }

  function stringifyExactly(value: unknown, replacer?: Visitor, space?: number): string | undefined {
    const withMarks: Visitor = function (key, item) {
      const chosen = replacer?.call(this, key, isMarked(item) ? this[key] : item);
      return typeof chosen === "bigint" || chosen instanceof LongDecimal ? mark + chosen.toString() : chosen;
    };
    const text = stringify(value, typeof replacer === "function" ? withMarks : replacer, space);
    return text?.includes(mark) ? text.replace(markedNumbers, "$1") : text;
  }

  function toJSON(this: bigint | LongDecimal): string {
    return mark + this.toString();
  }
  for (const { prototype } of [BigInt, LongDecimal]) Object.defineProperty(prototype, "toJSON", { value: toJSON });
  Object.assign(JSON, { parse: parseExactly, stringify: stringifyExactly });

  /** A number that lost digits would name another record, and NaN would be sent as null. */
  function sendable(key: string, value: unknown): unknown {
    if (typeof value !== "number") return value;
    if (!Number.isFinite(value)) throw new TypeError(`The argument "${key}" is ${value}, which JSON cannot hold.`);
    const isShortPower = Math.abs(value) >= 1e21 && Number(value.toPrecision(15)) === value;
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER && !isShortPower)
      throw new TypeError(
        `The argument "${key}" is too long for a Number and may have lost digits. Keep it a BigInt, as in 1834567890123456789n.`,
      );
    return value;
  }

  function readable(_key: string, value: unknown): unknown {
    if (value instanceof Error) return String(value);
    return value instanceof Map ? Object.fromEntries(value) : value instanceof Set ? [...value] : value;
  }

  function shown(value: unknown): string {
    if (typeof value !== "object" || value instanceof Error) return String(value);
    try {
      return String(stringifyExactly(value, readable));
    } catch {
      return String(value);
    }
  }

  const unhandled = new Map<object, Error | undefined>();
  let isWatching = false;

  /** Takes the place of `Promise`. On a subclass, `await` goes through `then` as every other way of handling does. */
  class TrackedPromise<T> extends Promise<T> {
    #isHandled = false;
    constructor(executor: ConstructorParameters<typeof Promise<T>>[0]) {
      super(executor);
      // Watching makes a promise too.
      if (isWatching) return;
      isWatching = true;
      try {
        super.then(undefined, (error) => void (this.#isHandled || unhandled.set(this, error)));
      } finally {
        isWatching = false;
      }
    }
    // biome-ignore lint/suspicious/noThenProperty: it is a promise
    override then<A = T, B = never>(
      onValue?: ((value: T) => A | PromiseLike<A>) | null,
      onError?: ((error: unknown) => B | PromiseLike<B>) | null,
    ): Promise<A | B> {
      this.#isHandled = true;
      unhandled.delete(this);
      return super.then(onValue, onError);
    }
  }
  Object.assign(globalThis, { Promise: TrackedPromise });

  const waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void; error: Error }>();

  /** A mistake throws at once, so that it is noticed even where nothing awaits the promise. */
  function ask(request: object): Promise<unknown> {
    const position = outside.request(stringify(request));
    // Made now, while the stack still has the script's line.
    const error = new Error();
    return new Promise((resolve, reject) => waiting.set(position, { resolve, reject, error }));
  }

  function need(holds: boolean, usage: string): void {
    if (!holds) throw new TypeError(usage);
  }

  const isObject = (value: unknown): value is object =>
    typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Promise);
  const log = (...values: unknown[]): void => outside.log(stringify(values.map(shown).join(" ")));

  Object.assign(globalThis, {
    call(name: unknown, values: unknown = {}) {
      need(typeof name === "string" && isObject(values), 'Use call("SERVER__TOOL", { …arguments }).');
      return ask({ kind: "call", name, input: stringifyExactly(values, sendable) });
    },
    read(id: unknown) {
      need(typeof id === "string", 'Use read("ID"), with the id of a result.');
      return ask({ kind: "read", id });
    },
    sql(sql: unknown, tables: unknown = {}) {
      const usage = 'Use sql("SELECT … FROM name", { name: "ID" }), with the id of a result.';
      need(typeof sql === "string" && isObject(tables), usage);
      const ids = Object.entries(tables as object).map(([name, table]) => [name, table?.id ?? table]);
      need(
        ids.every(([, id]) => typeof id === "string"),
        usage,
      );
      return ask({ kind: "sql", sql, tables: Object.fromEntries(ids) });
    },
    console: { log, info: log, warn: log, error: log, debug: log, table: log },
  });
  // They would show when memory is collected, which a second run need not repeat.
  for (const name of ["WeakRef", "FinalizationRegistry"]) Reflect.deleteProperty(globalThis, name);

  function fail(error: Error | undefined): void {
    outside.fail(stringify({ message: shown(error), stack: String(error?.stack ?? "") }));
  }

  let result: { value: unknown } | undefined;

  return {
    start(script) {
      const main = script((promise) => TrackedPromise.resolve(promise));
      main().then((value) => {
        result = { value };
      }, fail);
    },
    failUnhandled() {
      if (unhandled.size > 0) fail(unhandled.values().next().value);
    },
    answer(position, json, data) {
      const promise = waiting.get(position);
      waiting.delete(position);
      const { error, ...fields } = parse(json);
      if (error !== undefined) return promise?.reject(Object.assign(promise.error, { message: error }, fields));
      if (fields.text === undefined) return promise?.resolve(parseExactly(data));
      let parsed: unknown;
      const get = (): unknown => (parsed ??= data === undefined ? undefined : parseExactly(data));
      promise?.resolve(Object.defineProperty(fields, "json", { get, enumerable: true }));
    },
    returned() {
      if (!result) return "null";
      const { value } = result;
      const text = typeof value === "string" ? value : stringifyExactly(value, readable);
      return stringify({ returned: text === undefined ? undefined : { text, isJson: typeof value !== "string" } });
    },
  };
}
