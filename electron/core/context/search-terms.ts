import { stemmer } from "stemmer";

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}";
const RUN = new RegExp(`([${UNSPACED}]+)|[[\\p{L}\\p{N}]--[${UNSPACED}]]+`, "gv");
const HUMP = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const STOP_WORDS = new Set(
  "a an and are as at be by can for from i if in into is it its me my of on or that the their this to use using was will with you your".split(
    " ",
  ),
);

/** Scripts without spaces have no cheap, dependable word boundary, so each pair of neighbours counts as a word. */
function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((second, index) => characters[index] + second);
}

/** `GitHub` is also kept whole, since people write it both ways. */
function wordsOf(run: string): string[] {
  const humps = run.split(HUMP);
  const words = (humps.length > 1 ? [...humps, run] : humps).map((word) => word.toLowerCase());
  return words.filter((word) => !STOP_WORDS.has(word)).map(stemmer);
}

/** `known` remembers the terms of each run of letters, since stemming is slow and words repeat. */
export function searchTerms(text: string, known = new Map<string, string[]>()): string[] {
  const terms: string[] = [];
  for (const [run, unspaced] of text.normalize("NFKC").matchAll(RUN)) {
    if (!known.has(run)) known.set(run, unspaced ? pairsOf(run) : wordsOf(run));
    terms.push(...(known.get(run) ?? []));
  }
  return terms;
}

/** Also each two words as one, since names are often run together: "hacker news" finds `hackernews`. */
export function queryTerms(query: string): Set<string> {
  const words = query.toLowerCase().match(/[a-z]+/g) ?? [];
  return new Set([...searchTerms(query), ...words.slice(1).map((word, index) => stemmer(words[index] + word))]);
}

/** The verbs and short forms that authors of any API use for one thing. */
const EQUIVALENTS = [
  "get fetch retrieve read",
  "search find query lookup",
  "create add new make generate",
  "update edit modify change set",
  "delete remove",
  "write save",
  "run execute",
  "directory dir folder",
  "information info details",
  "repository repo",
  "documentation docs",
  "configuration config settings",
  "database db",
  "image picture photo",
].map((group) => searchTerms(group));

export function equivalentsOf(term: string): string[] {
  return EQUIVALENTS.find((group) => group.includes(term))?.filter((other) => other !== term) ?? [];
}
