import { isJsonObject, type Json, type JsonObject } from "../../../shared/json.ts";
import type { Tool } from "../../../shared/server.ts";
import { memoize } from "./memo.ts";

const wordSet = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

const READING_VERBS = wordSet(`
  count describe fetch find get getter glob grep inspect list lookup ls query read retrieve search searcher show view
  whoami`);

/** They could follow any verb, so something else must vouch for them. */
const READING_NOUNS = wordSet("blame details diff history info log logs schema stats status summary tree");

/** These make a change wherever they stand, as in `list_add` and `get_or_create`. */
const CHANGING_VERBS = wordSet(`
  ack acknowledge activate add append apply approve assign cancel claim clear close consume create deactivate delete
  dequeue destroy disable dismiss download drop edit enable enqueue erase eval evaluate exec execute flush generate
  grant import increment insert install invite kill modify move overwrite pop prune publish purge rebuild reindex reject
  remove rename renew replace reset restart restore revert revoke rotate save send set start stop submit subscribe
  terminate toggle truncate unassign uninstall unlock unsubscribe update upload upsert wipe write`);

/** Verbs when they come first, and often nouns after a reading verb, as in `get_commit`. */
const LEADING_VERBS = wordSet(`
  archive attach block book build buy call change charge checkout click clone comment commit copy deploy draft
  export fill follow fork init label launch like link lock log make manage mark merge mute new open order patch pay pin
  post press pull push put record refresh refund register release reply request resolve review run schedule sell share
  sign star stash store switch sync tag track transfer trigger`);

const JOINING_WORDS = wordSet("and or then");
const PREPOSITIONS = wordSet("as from in into on to");
const VERSION_CONTROL = wordSet("git hg jj svn");

const URL_NAME = /\b(urls?|uris?|hrefs?|links?|endpoints?|webhooks?|websites?|domains?|hosts?|hostnames?)\b/;
const URL_FORMAT = /^(url|[ui]ri(-reference|-template)?|(idn-)?hostname)$/;
const URL_TEXT = /(?<![a-z])(ur[li]s?(?![a-z])|https?:\/\/|web address)|网址|链接/i;
const CODE_NAME =
  /^((source|python|js) )?code$|\b(argv|cmd|commands?|cypher|expr|expression|graphql|javascript|scripts?|shell|sparql|sql|statements?)\b(?! (id|name|type)$)/;
const CODE_TEXT =
  /\b(sql|cypher|graphql|sparql|(shell|terminal|cli) command|command line|to (execute|run|evaluate))\b/i;
/** Where to write, or a switch such as `clear` or `markAsRead`. */
const CHANGING_NAME =
  /\b(out|output|save|download|dest|destination) (to|path|file|filename|dir|directory|folder)\b|^(clear|create|delete|mark|overwrite|remove)\b/;

/** `API-getUserByID` gives api, get, user, by and id. */
function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, "$1$3 $2$4")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
}

function nameReads({ name, description }: Tool): boolean {
  const words = wordsOf(name);
  const joinsAnother = (word: string, at: number): boolean =>
    JOINING_WORDS.has(word) && !READING_VERBS.has(words[at + 1] ?? "");
  if (words.some((word, at) => CHANGING_VERBS.has(word) || joinsAnother(word, at))) return false;
  const [first = "", second = ""] = words;
  if (VERSION_CONTROL.has(first) && (second === "fetch" || READING_NOUNS.has(second))) return second !== "fetch";
  const decisive = words.find((word) => [READING_VERBS, LEADING_VERBS, PREPOSITIONS].some((set) => set.has(word)));
  if (decisive) return READING_VERBS.has(decisive);
  const [opening = ""] = wordsOf(description.slice(0, 100));
  return READING_NOUNS.has(words.at(-1) ?? "") && READING_VERBS.has(opening.replace(/s$/, ""));
}

interface Inputs {
  /** As words with spaces between. */
  names: string[];
  formats: string[];
  descriptions: string[];
}

/** Of the arguments at any depth. Many Python servers describe theirs only in the tool's description, a line each. */
function inputsOf({ inputSchema, description }: Tool): Inputs {
  const nodes: Json[] = [inputSchema];
  for (const node of nodes)
    if (Array.isArray(node) || isJsonObject(node)) for (const child of Object.values(node)) nodes.push(child);
  const schemas = nodes.filter((node): node is JsonObject => isJsonObject(node));
  const texts = (key: string): string[] => schemas.map((it) => it[key]).filter((it) => typeof it === "string");
  const names = new Set(schemas.flatMap(({ properties }) => (isJsonObject(properties) ? Object.keys(properties) : [])));
  const documented = description.split("\n").filter((line) => names.has(/\w+/.exec(line)?.[0] ?? ""));
  return {
    names: [...names].map((name) => wordsOf(name).join(" ")),
    formats: texts("format"),
    descriptions: [...texts("description"), ...documented],
  };
}

export interface Reading {
  /** By the server's claim, if it makes one either way, and else by the name. */
  onlyReads: boolean;
  /** Why it should not run unasked all the same: a URL sends data out, and code can do anything. */
  takes: "url" | "code" | null;
}

/** A guess that grants nothing. When in doubt a tool counts as a change, which costs only a prompt. */
export const readingOf = memoize<Tool, Reading>((tool) => {
  const { readOnlyHint: claim, destructiveHint } = tool.annotations ?? {};
  const { names, formats, descriptions } = inputsOf(tool);
  const some = (texts: string[], pattern: RegExp): boolean => texts.some((text) => pattern.test(text));
  const takesUrl = some(names, URL_NAME) || some(formats, URL_FORMAT) || some(descriptions, URL_TEXT);
  const takesQuery =
    names.includes("query") && (wordsOf(tool.name).includes("query") || CODE_TEXT.test(tool.description));
  const takesCode = claim !== true && (takesQuery || some(names, CODE_NAME) || some(descriptions, CODE_TEXT));
  const seemsToRead = nameReads(tool) && destructiveHint !== true && !takesCode && !some(names, CHANGING_NAME);
  return {
    onlyReads: typeof claim === "boolean" ? claim : seemsToRead,
    takes: takesUrl ? "url" : takesCode ? "code" : null,
  };
}, new WeakMap());

export function isProposedRead(tool: Tool, isProduction: boolean): boolean {
  const { onlyReads, takes } = readingOf(tool);
  return onlyReads && !takes && !isProduction;
}
