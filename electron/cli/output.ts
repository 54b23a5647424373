import { revealHidden } from "../../shared/hidden-characters.ts";
import { inChunks, jsonList, type Pieces } from "../core/api/api.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3 } as const;

export class UsageError extends Error {}

export interface JsonOption {
  json?: boolean;
}

/** For an option that can be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Text from models and servers must not drive the terminal, or reorder what it shows. */
export function forTerminal(text: string): string {
  return text.replace(/\r(?=\n)/g, "").replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, revealHidden);
}

export function print(text: string): void {
  process.stdout.write(`${forTerminal(text)}\n`);
}

/** For everything that is not the command's result. */
export function tell(text: string): void {
  process.stderr.write(`${forTerminal(text)}\n`);
}

/** One JSON document with `--json`, else lines for a person. */
export function report({ json }: JsonOption, document: unknown, lines: () => string[]): void {
  if (json) {
    // A list, such as the audit trail, may be longer than a string can be.
    const pieces = Array.isArray(document) ? jsonList(document) : [JSON.stringify(document, null, 2)];
    for (const chunk of inChunks(pieces)) process.stdout.write(chunk);
  } else for (const line of lines()) print(line);
}

/** For a document of any length. It goes no faster than its reader, and ends when that leaves. */
export async function printPieces({ json }: JsonOption, pieces: Pieces): Promise<void> {
  for (const chunk of inChunks(pieces)) {
    const error = await new Promise<NodeJS.ErrnoException | null | undefined>((resolve) =>
      process.stdout.write(json ? chunk : forTerminal(chunk), resolve),
    );
    if (error?.code === "EPIPE") return;
    if (error) throw error;
  }
}
