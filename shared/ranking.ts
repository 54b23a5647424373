import { prepare, single } from "fuzzysort";

/** A server decides how long its texts are, and must not decide how long a search takes. */
const LONGEST_NAME = 200;
const LONGEST_DETAILS = 500;

/**
 * fuzzysort ranks about this many matches of each kind: those with the shortest names, which it favours anyway. They
 * are found by hand, in at most 22 ms among 50,000 resources. fuzzysort took 800 ms for that, or 40 given only names.
 */
const MOST_RANKED = 200;

export type Search<Item> = (query: string) => Item[];

/** Where a word may stand: at the start of a word, anywhere, or also as letters in order within the name. */
type Matching = "word-starts" | "anywhere" | "fuzzy";

interface Entry<Item> {
  item: Item;
  name: string;
  details: string;
}

function hasWord(text: string, word: string): boolean {
  return text.includes(word);
}

function hasWordStarting(text: string, word: string): boolean {
  let at = text.indexOf(word);
  while (at > 0 && /[a-z\d]/.test(text.charAt(at - 1))) at = text.indexOf(word, at + 1);
  return at >= 0;
}

function hasLetters(text: string, word: string): boolean {
  let at = -1;
  for (let letter = 0; letter < word.length; letter++) {
    at = text.indexOf(word.charAt(letter), at + 1);
    if (at < 0) return false;
  }
  return true;
}

function bestFirst<Item>(entries: Entry<Item>[], words: string[]): Item[] {
  const longest = new Uint16Array(entries.map(({ name }) => name.length)).sort()[MOST_RANKED] ?? Infinity;
  const ranked: { item: Item; score: number }[] = [];
  const rest: Item[] = [];
  for (const { item, name } of entries) {
    if (name.length < longest || (name.length === longest && ranked.length < MOST_RANKED)) {
      const target = prepare(name);
      // Word by word, because some words of a query may be in the details.
      ranked.push({ item, score: words.reduce((sum, word) => sum + (single(word, target)?.score ?? 0), 0) });
    } else rest.push(item);
  }
  ranked.sort((a, b) => b.score - a.score);
  return ranked.map(({ item }) => item).concat(rest);
}

/** Finds the items that match every word of a query, the best name first. Equally good ones keep their order. */
export function createSearch<Item>(
  items: Item[],
  describe: (item: Item) => { name: string; details: string },
  matching: Matching,
): Search<Item> {
  const entries = items.map((item): Entry<Item> => {
    const { name, details } = describe(item);
    return {
      item,
      name: name.slice(0, LONGEST_NAME).toLowerCase(),
      details: details.slice(0, LONGEST_DETAILS).toLowerCase(),
    };
  });
  const has = matching === "word-starts" ? hasWordStarting : hasWord;

  return (query) => {
    const words = [...new Set(query.toLowerCase().split(/\s+/).filter(Boolean))];
    if (words.length === 0) return items;
    const inName: Entry<Item>[] = [];
    const inDetails: Entry<Item>[] = [];
    const scattered: Entry<Item>[] = [];

    function kindOf({ name, details }: Entry<Item>): Entry<Item>[] | null {
      let kind = inName;
      for (const word of words) {
        if (has(name, word)) continue;
        if (has(details, word)) kind = kind === inName ? inDetails : kind;
        else if (matching === "fuzzy" && hasLetters(name, word)) kind = scattered;
        else return null;
      }
      return kind;
    }

    for (const entry of entries) kindOf(entry)?.push(entry);
    return bestFirst(inName, words).concat(bestFirst(inDetails, words), bestFirst(scattered, words));
  };
}
