import type { JsonObject } from "./json.ts";

const OPENING_LENGTH = 2_000;
const SHELL_NAME = /\b(argv|bash|cmd|command|commands|shell)( line| string)?$/;
const CODE_NAME = /\b(code|expression|function|javascript|js|python|script|snippet)$/;
const FILE_TEXT_NAME = /^(file |new )?(content|contents|text)$/;
const SHELL_START =
  /^(sudo|rm|mv|cp|cd|ls|chmod|chown|curl|wget|ssh|git|npm|npx|pip|docker|kubectl|bash|sh) (-|\S*[/.]|.*(&&|\|))|^#!.*sh\b/;
const LEADING_COMMENTS = /^(\s|\(|--.*\n|\/\*[^*]*\*\/)*/;
const SQL_START =
  /^(select\b.+\bfrom\s|with\s.+\sas\s*\(|explain\s.*select\s|(insert|merge|replace)\s.*into\s|update\s.+\sset\s.+=|delete\s+from\s|truncate\s+table\s|(alter|create|drop)\s+(\w+\s+){0,3}(database|function|index|role|schema|table|trigger|view)\s)/is;

/** `oldText`, `old_text` and `old-text` all give "old text". */
export function spacedName(name: string): string {
  return name
    .slice(0, 200)
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()
    .toLowerCase();
}

export function isSql(name: string, text: string): boolean {
  const [words, opening] = [spacedName(name), text.slice(0, OPENING_LENGTH).replace(LEADING_COMMENTS, "")];
  if (/\bsql\b/.test(words)) return true;
  if (!/\b(query|queries|statements?|stmt)$/.test(words)) return /^[A-Z]{4}/.test(opening) && SQL_START.test(opening);
  return SQL_START.test(opening) || /^(select|call|truncate|grant|revoke|vacuum|begin|pragma)\b/i.test(opening);
}

export function isShell(name: string, text: string): boolean {
  return SHELL_NAME.test(spacedName(name)) || SHELL_START.test(text.slice(0, 200));
}

/** A `code` that is one word names a country or a share. */
export function isProgram(name: string, text: string): boolean {
  return CODE_NAME.test(spacedName(name)) && /[\s(;=]/.test(text);
}

/** A guess at the highlighter's name for an argument's text, from its name and those beside it. */
export function languageOf(name: string, text: string, siblings: JsonObject): string | null {
  const sibling = (pattern: RegExp): string | undefined =>
    Object.entries(siblings).flatMap(([key, it]) => (typeof it === "string" && pattern.test(key) ? it : []))[0];
  if (FILE_TEXT_NAME.test(spacedName(name))) {
    const extension = /\.(\w{1,10})$/.exec(sibling(/(path|file|filename)$/i) ?? "")?.[1];
    if (extension) return extension.toLowerCase();
  }
  if (isSql(name, text)) return "sql";
  if (isShell(name, text)) return "bash";
  if (/^\s*(\{\s*"|\[\s*[{"])/.test(text)) return "json";
  if (!isProgram(name, text)) return null;
  const isPython = /python/i.test(name) || /^(def \w+\(|from \S+ import |import [\w.]+( as \w+)?$|print\()/m.test(text);
  return sibling(/^lang(uage)?$/i)?.toLowerCase() ?? (isPython ? "python" : "javascript");
}
