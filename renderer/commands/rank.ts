/** Those whose label has every word: first where it starts with the search, then where its words do, then the rest. */
export function rank<T extends { label: string; kind: string }>(items: T[], search: string): T[] {
  const typed = search.trim().toLowerCase();
  const words = typed.split(/\s+/);
  function tier({ label, kind }: T): number {
    const text = `${label} ${kind}`.toLowerCase();
    if (!words.every((word) => text.includes(word))) return -1;
    if (text.startsWith(typed)) return 0;
    return words.every((word) => ` ${text}`.includes(` ${word}`)) ? 1 : 2;
  }
  const tiers = Map.groupBy(items, tier);
  return [0, 1, 2].flatMap((it) => tiers.get(it) ?? []);
}
