/** Ranks by how well each word matches, the best first. */
const EXACT = 0;
const WORD_START = 1;
const IN_NAME = 2;
const IN_DETAILS = 3;
const CLOSE_LETTERS = 4;
const SCATTERED_LETTERS = 5;
const NO_MATCH = -1;

/** A server decides how long its texts are, and must not decide how long a search takes. */
const LONGEST_NAME = 200;
const LONGEST_DETAILS = 500;

export interface Searchable {
  name: string;
  details: string;
}

export type Search<Item> = (query: string) => Item[];

function startsWord(text: string, position: number): boolean {
  const before = text[position - 1] ?? " ";
  return (before < "a" || before > "z") && (before < "0" || before > "9");
}

function rankLetters(name: string, word: string): number {
  const first = name.indexOf(word.charAt(0));
  let position = first;
  for (let letter = 1; letter < word.length && position >= 0; letter++) {
    position = name.indexOf(word.charAt(letter), position + 1);
  }
  if (position < 0) return NO_MATCH;
  return position - first < word.length * 2 ? CLOSE_LETTERS : SCATTERED_LETTERS;
}

function rankFuzzily({ name, details }: Searchable, word: string): number {
  const position = name.indexOf(word);
  if (position < 0) return details.includes(word) ? IN_DETAILS : rankLetters(name, word);
  if (name.length === word.length) return EXACT;
  return startsWord(name, position) ? WORD_START : IN_NAME;
}

function hasWordStarting(text: string, word: string): boolean {
  let position = text.indexOf(word);
  while (position >= 0 && !startsWord(text, position)) position = text.indexOf(word, position + 1);
  return position >= 0;
}

function rankWordStarts({ name, details }: Searchable, word: string): number {
  if (name === word) return EXACT;
  if (hasWordStarting(name, word)) return WORD_START;
  return hasWordStarting(details, word) ? IN_DETAILS : NO_MATCH;
}

const RANKERS = { fuzzy: rankFuzzily, "word-starts": rankWordStarts };

/** Finds the items that match every word of a query. Equally good ones keep their order. */
export function createSearch<Item>(
  items: Item[],
  describe: (item: Item) => Searchable,
  matching: keyof typeof RANKERS,
): Search<Item> {
  const rankWord = RANKERS[matching];
  const entries = items.map((item) => {
    const { name, details } = describe(item);
    return {
      item,
      name: name.slice(0, LONGEST_NAME).toLowerCase(),
      details: details.slice(0, LONGEST_DETAILS).toLowerCase(),
    };
  });

  function rankEntry(entry: Searchable, words: string[]): number {
    let total = 0;
    for (const word of words) {
      const rank = rankWord(entry, word);
      if (rank === NO_MATCH) return NO_MATCH;
      total += rank;
    }
    return total;
  }

  return (query) => {
    const words = [...new Set(query.toLowerCase().split(/\s+/).filter(Boolean))];
    if (words.length === 0) return items;
    // Ranks are small integers, so a bucket for each takes the place of sorting.
    const buckets = Array.from({ length: words.length * SCATTERED_LETTERS + 1 }, (): Item[] => []);
    for (const entry of entries) {
      const rank = rankEntry(entry, words);
      if (rank !== NO_MATCH) buckets[rank]?.push(entry.item);
    }
    return ([] as Item[]).concat(...buckets);
  };
}
