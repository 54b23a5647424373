import { RE2JS } from "re2js";

/** Spaces that `\s` takes in JSON Schema and not in RE2. */
const ODD_SPACE = /[^\S \t\n\f\r]/;

/** The match that JavaScript's engine is busy with. It is still set after a time limit has interrupted that match. */
export const backtracking: { current?: { pattern: string; since: number } } = {};

/** Schemas are written for Unicode mode, which alone knows `\p{L}`, but often escape more than it allows. */
function nativeRegExp(pattern: string): RegExp {
  const spelt = (sign: string): string => `\\u{${sign.codePointAt(0)?.toString(16)}}`;
  try {
    return new RegExp(
      pattern.replace(/\\(.)/gsu, (whole, sign) => (/[a-zA-Z\d]/.test(sign) ? whole : spelt(sign))),
      "u",
    );
  } catch (error) {
    // The older mode would take these for plain letters, and refuse valid text.
    if (/\\[pPAZz]/.test(pattern)) throw error;
    return new RegExp(pattern);
  }
}

function linearRegExp(pattern: string): RE2JS | undefined {
  try {
    return RE2JS.compile(RE2JS.translateRegExp(pattern));
  } catch {
    return undefined;
  }
}

/** RE2 cannot backtrack for ever. The patterns that it lacks, such as lookarounds, rely on a time limit. */
export function schemaPattern(pattern: string): { test(text: string): boolean; toString(): string } {
  const linear = linearRegExp(pattern);
  let native = linear ? undefined : nativeRegExp(pattern);
  const namesSpaces = /\\s/i.test(pattern);
  return {
    test(text) {
      if (linear && !(namesSpaces && ODD_SPACE.test(text))) return linear.matcher(text).find();
      native ??= nativeRegExp(pattern);
      backtracking.current = { pattern, since: performance.now() };
      const matches = native.test(text);
      backtracking.current = undefined;
      return matches;
    },
    // Ajv tells patterns apart by their text.
    toString: () => pattern,
  };
}
