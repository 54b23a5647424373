import type { MarkedToken, Token, Tokens } from "marked";

function reuseEach<T>(old: T[], fresh: T[], isSame: (a: T, b: T) => boolean): T[] {
  return fresh.map((item, index) => {
    const previous = old[index];
    return previous && (previous === item || isSame(previous, item)) ? previous : item;
  });
}

function isSameItem(a: Tokens.ListItem, b: Tokens.ListItem): boolean {
  return a.raw === b.raw && a.text === b.text && a.loose === b.loose;
}

function isSameRow(a: Tokens.TableCell[], b: Tokens.TableCell[]): boolean {
  return (
    a.length === b.length && a.every(({ text, align }, index) => text === b[index]?.text && align === b[index].align)
  );
}

/** Keeps the old objects for a block, or for its items and rows, wherever they are unchanged. React then skips them. */
export function reuseUnchanged(oldToken: Token | undefined, freshToken: Token): Token {
  const [old, fresh] = [oldToken, freshToken] as [MarkedToken | undefined, MarkedToken];
  if (old?.type === fresh.type && old.raw === fresh.raw) return old;
  if (old?.type === "list" && fresh.type === "list") {
    return { ...fresh, items: reuseEach(old.items, fresh.items, isSameItem) };
  }
  if (old?.type === "table" && fresh.type === "table") {
    return { ...fresh, rows: reuseEach(old.rows, fresh.rows, isSameRow) };
  }
  return fresh;
}
