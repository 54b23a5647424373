/** Pairs items with React keys, for lists whose items have no identity but their position. */
export function positioned<T>(items: readonly T[]): [key: number, item: T][] {
  return [...items.entries()];
}
