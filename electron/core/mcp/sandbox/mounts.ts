import { isWithinAny } from "./plan.ts";

const SHELL_WORD = /(?:'[^']*'|"[^"]*"|[^\s'"])+/g;

function unquoted(word = ""): string {
  return word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2");
}

/** In a closed folder, sandbox-runtime mounts what is readable last, which covers any writable folder within it. */
function withWritesOnTop(mounts: string[][]): string[][] {
  let writable: string[][] | undefined;
  return mounts.flatMap((mount) => {
    const [option, , place] = mount;
    if (option === "--tmpfs") writable = [];
    if (option === "--bind") writable?.push(mount);
    if (option !== "--ro-bind" || !writable) return [mount];
    return [mount, ...writable.filter(([, , it]) => it !== place && isWithinAny(unquoted(it), [unquoted(place)]))];
  });
}

/** It hides a folder under an empty one in memory, where a write would seem to succeed and be lost. */
function withClosedReadOnly(mounts: string[][]): string[][] {
  const closed = mounts.filter(([option]) => option === "--tmpfs");
  return [...mounts, ...closed.map(([, place = ""]) => ["--remount-ro", place])];
}

/** Corrects the mounts in the bubblewrap command that sandbox-runtime wrote, for which it has no options. */
export function withCorrectedMounts(command: string): string {
  const words: string[] = command.match(SHELL_WORD) ?? [];
  const [start, end] = [words.indexOf("--ro-bind"), words.indexOf("--dev")];
  // Past some length they are passed in a file instead.
  if (start < 0 || !words.slice(start, end).includes("--tmpfs")) throw new Error("Its lists are too long.");
  const mounts: string[][] = [];
  for (const word of words.slice(start, end)) {
    if (word.startsWith("--")) mounts.push([word]);
    else mounts.at(-1)?.push(word);
  }
  return [...words.slice(0, start), ...withClosedReadOnly(withWritesOnTop(mounts)).flat(), ...words.slice(end)].join(
    " ",
  );
}
