import type { Mark } from "../../../shared/trust.ts";

// An element for each of a million repeats would freeze the window.
const MOST_REPEATS = 20;

export interface Stretch {
  text: string;
  /** Empty for text that came from no other source. */
  sources: string[];
}

function splitsCharacter(text: string, position: number): boolean {
  return (text.codePointAt(position - 1) ?? 0) > 0xffff;
}

/** Cuts text where marks start and end, losing none of it. Marks that overlap become one. */
export function splitMarked(text: string, marks: Mark[]): Stretch[] {
  const found = marks.flatMap(({ text: wanted, source }) => {
    const spans: { start: number; end: number; source: string }[] = [];
    let start = text.indexOf(wanted);
    while (wanted && start >= 0 && spans.length < MOST_REPEATS) {
      const end = start + wanted.length;
      spans.push({ start: start - +splitsCharacter(text, start), end: end + +splitsCharacter(text, end), source });
      start = text.indexOf(wanted, end);
    }
    return spans;
  });
  const stretches: Stretch[] = [];
  let position = 0;
  for (const { start, end, source } of found.sort((a, b) => a.start - b.start)) {
    const last = stretches.at(-1);
    if (last && start < position) {
      last.text += text.slice(position, end);
      if (!last.sources.includes(source)) last.sources.push(source);
    } else {
      stretches.push(
        { text: text.slice(position, start), sources: [] },
        { text: text.slice(start, end), sources: [source] },
      );
    }
    position = Math.max(position, end);
  }
  return [...stretches, { text: text.slice(position), sources: [] }].filter((it) => it.text !== "");
}
