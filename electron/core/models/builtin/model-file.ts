import { open } from "node:fs/promises";
import { messageOf } from "../../../../shared/errors.ts";
import { refuseLocked } from "../../base/own-files.ts";
import { ModelError } from "../model.ts";

const MAGIC = "GGUF";

/** Catches the usual mistakes without the cost of starting a process. */
export async function checkModelFile(path: string): Promise<void> {
  const start = Buffer.alloc(MAGIC.length);
  try {
    refuseLocked(path);
    const file = await open(path);
    await file.read(start).finally(() => file.close());
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT")
      throw new ModelError("unknown_model", `There is no file ${path}. Choose another model.`);
    throw new ModelError("setup", `Cannot read the model ${path} (${messageOf(error)}). Choose a GGUF file.`);
  }
  if (start.toString("latin1") !== MAGIC)
    throw new ModelError("setup", `${path} is not a GGUF model. Choose a file in that format.`);
}
