import { oneLine } from "../store/chats.ts";

const TITLE_LENGTH = 60;

export function titleFrom(text: string): string {
  const line = oneLine(text.slice(0, 2_000));
  if (line.length <= TITLE_LENGTH) return line;
  const characters = Array.from(new Intl.Segmenter().segment(line), ({ segment }) => segment);
  if (characters.length <= TITLE_LENGTH) return line;
  return `${characters
    .slice(0, TITLE_LENGTH)
    .join("")
    .replace(/ \S{0,15}$/, "")}…`;
}
