import type { Resource } from "../../shared/library.ts";

export interface Mention {
  start: number;
  end: number;
  query: string;
}

const LONGEST_MENTION = 200;

/** The `@word` that ends at the caret. An `@` inside a word, as in an email address, is not one. */
export function mentionAt(text: string, caret: number): Mention | null {
  const query = /(?:^|\s)@([^\s@]*)$/.exec(text.slice(Math.max(0, caret - LONGEST_MENTION), caret))?.[1];
  return query === undefined ? null : { start: caret - query.length - 1, end: caret, query };
}

export function resourceKey({ server, uri }: Resource): string {
  return JSON.stringify([server, uri]);
}

/** Resources that mention every word, those that have them all in their name first. */
export function searchResources(resources: Resource[], query: string): Resource[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const hasEveryWord = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const found = resources.filter(({ server, name, uri, description = "" }) =>
    hasEveryWord(`${server} ${name} ${uri} ${description}`),
  );
  return [...found.filter(({ name }) => hasEveryWord(name)), ...found.filter(({ name }) => !hasEveryWord(name))];
}
