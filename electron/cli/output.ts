import { revealHidden } from "../../shared/hidden-characters.ts";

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
  if (json) process.stdout.write(`${JSON.stringify(document, null, 2)}\n`);
  else for (const line of lines()) print(line);
}
