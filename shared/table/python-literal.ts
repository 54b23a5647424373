// A string needs no end, or each quote in an open one would start another search. Its escapes are bounded for the stack.
const STRING = /'[^'\\\n]*(?:\\.[^'\\\n]*){0,100000}'?|"[^"\\\n]*(?:\\.[^"\\\n]*){0,100000}"?/.source;
const TOKEN = new RegExp(
  `(${STRING})|\\b(None|True|False|NaN|nan)\\b|(-?\\b(?:Infinity|inf))\\b|\\b(Decimal|UUID)\\('([^']*)'\\)|\\bdatetime\\.(?:date|datetime)\\(([\\d, ]+)(tzinfo=(?:datetime\\.timezone\\.utc|zoneinfo\\.ZoneInfo\\(key='(?:Etc/)?UTC'\\)))?\\)`,
  "g",
);
const WORDS: Record<string, string> = { None: "null", True: "true", False: "false", NaN: "null", nan: "null" };
const ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

function unescaped(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(/\\(x[\da-f]{2}|u[\da-fA-F]{4}|U00(?:0[\da-f]|10)[\da-f]{4}|.)/g, (_, code: string) =>
      code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
    );
}

function isoTime(fields: string, zone: string | undefined): string {
  const [year = "", month, day, hour, minute, second = "0", micros] = fields.match(/\d+/g) ?? [];
  const two = (digits = ""): string => digits.padStart(2, "0");
  const date = `${year.padStart(4, "0")}-${two(month)}-${two(day)}`;
  if (hour === undefined) return date;
  return `${date}T${two(hour)}:${two(minute)}:${two(second)}${micros ? `.${micros.padStart(6, "0")}` : ""}${zone ? "Z" : ""}`;
}

/** Rewrites what Python prints for a database's rows, and the NaN in its JSON. Anything else in it is left, and then fails to parse. */
export function pythonAsJson(text: string): string {
  return text.replace(TOKEN, (_, string, word, infinity, type, inner, fields, zone) => {
    if (word) return WORDS[word];
    if (infinity) return `"${infinity}"`;
    if (type === "Decimal" && /^-?\d/.test(inner)) return inner;
    return JSON.stringify(string ? unescaped(string) : (inner ?? isoTime(fields, zone)));
  });
}
