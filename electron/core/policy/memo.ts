interface Results<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** Works each result out once. With a `WeakMap`, a result lasts as long as its key. */
export function memoize<Key, Value extends NonNullable<unknown> | null>(
  work: (key: Key) => Value,
  results: Results<Key, Value> = new Map(),
): (key: Key) => Value {
  return (key) => {
    let result = results.get(key);
    if (result === undefined) {
      result = work(key);
      results.set(key, result);
    }
    return result;
  };
}
