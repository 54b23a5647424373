import { join } from "node:path";

// Tests run the core from source, and its workers as they are built.
const FOLDER = import.meta.filename.endsWith(".ts")
  ? join(import.meta.dirname, "../../../dist/electron")
  : import.meta.dirname;

/** The file of a thread or process that scripts/targets.js lists among the workers. */
export function workerScript(name: string): string {
  return join(FOLDER, `${name}.js`);
}
