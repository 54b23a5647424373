import { readFile } from "node:fs/promises";
import { messageOf } from "../../../../shared/errors.ts";
import { stripHidden } from "../../../../shared/hidden-characters.ts";
import type { Masker } from "../../base/masker.ts";
import { decodeText } from "../../base/text.ts";
import { settlesWithin } from "../../base/waiting.ts";
import type { ProjectFolder } from "../../context/prefix.ts";
import { findInside, folderPath, realFolder } from "./inside.ts";

const MAX_KIB = 256;
/** A network drive that is away may never answer. */
const PATIENCE_SECONDS = 5;

async function agentsText(folder: string): Promise<string> {
  const found = await findInside(folder, "AGENTS.md");
  if (!found) return "";
  if (found.size > MAX_KIB * 1_024) throw new Error(`it is larger than the limit of ${MAX_KIB} KiB`);
  const text = decodeText(await readFile(found.place));
  if (text === undefined) throw new Error("it is not UTF-8 or UTF-16 text");
  return stripHidden(text).replace(/\r\n?/g, "\n").trim();
}

/** What a turn is told of a project's folder. Nothing but the text of AGENTS.md is ever read for that. */
export async function readFolder(written: string, masker: Masker): Promise<ProjectFolder> {
  const path = folderPath(written);
  const reading = realFolder(written).then((folder) =>
    agentsText(folder).catch((error) => {
      throw new Error(`AGENTS.md was left out: ${messageOf(error)}.`);
    }),
  );
  try {
    if (!(await settlesWithin(reading, PATIENCE_SECONDS * 1_000)))
      throw new Error(`The project's folder, ${path}, did not answer within ${PATIENCE_SECONDS} seconds.`);
    const text = await reading;
    if (text) await masker.catchUp();
    const notices = text.includes("\ufffd") ? ["Some of AGENTS.md is not UTF-8, and is sent as \ufffd."] : [];
    return { path, agents: masker.mask(text), notices };
  } catch (error) {
    return { path, agents: "", notices: [messageOf(error)] };
  }
}
