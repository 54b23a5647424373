import type { ClipboardEvent } from "react";
import { checkFileSize, type DraftedFile, MAX_FILES } from "../../../../shared/drafts.ts";
import { messageOf } from "../../../../shared/errors.ts";
import { request } from "../../../bridge/request.ts";
import { draftOf, updateDraft } from "../../../state/drafts.ts";
import { COMPOSER_ID } from "../../../ui/focus.ts";
import type { FolderFile } from "../resources/describe.ts";
import { saveDrafts } from "./saving.ts";

export const FILE_INPUT_ID = "composer-files";
const LONGEST_PASTE = 20_000;

async function bytesOf(file: File): Promise<Uint8Array<ArrayBuffer>> {
  // Only reading tells an empty file from a folder.
  if (file.size > 0) checkFileSize(file.name, file.size);
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new Error(`Cannot attach ${file.name}: it is a folder, or it cannot be read.`);
  }
}

export function attachFiles(chatId: string | null, files: File[]): Promise<void> {
  return attach(chatId, files, async (file) =>
    request("drafts.addFile", { name: file.name, bytes: await bytesOf(file) }),
  );
}

export function attachFolderFile(chatId: string | null, file: FolderFile): Promise<void> {
  return attach(chatId, [{ name: file.path }], () => request("projects.attachFile", file));
}

/** A file that cannot be used fails alone. */
async function attach<Source extends { name: string }>(
  chatId: string | null,
  files: Source[],
  add: (file: Source) => Promise<DraftedFile>,
): Promise<void> {
  const { files: present, reading } = draftOf(chatId);
  const taken = files.slice(0, Math.max(0, MAX_FILES - present.length - reading.length));
  const errors = [];
  if (taken.length < files.length)
    errors.push(`A message takes at most ${MAX_FILES} files. Left out: ${files.length - taken.length}.`);
  updateDraft(chatId, () => ({ reading: [...reading, ...taken], error: null }));
  for (const file of taken) {
    try {
      const added = await add(file);
      updateDraft(chatId, (draft) => ({ files: [...draft.files, added] }));
    } catch (error) {
      errors.push(messageOf(error));
    }
    updateDraft(chatId, (draft) => ({ reading: draft.reading.filter((other) => other !== file) }));
  }
  const error = errors.join("\n");
  if (error) updateDraft(chatId, () => ({ error }));
  saveDrafts();
}

/** Copied files and screenshots become attachments. */
export function handlePaste(chatId: string | null, event: ClipboardEvent): void {
  const { files, types } = event.clipboardData;
  // Office programs copy a picture of the text along with it.
  const isRichText = event.clipboardData.getData("text/plain") !== "" && types.includes("text/html");
  if (files.length === 0 || isRichText) return;
  attachFiles(chatId, [...files]);
  event.preventDefault();
}

/** So does a very long text. On X11 the paste event can miss text that was copied a moment ago, and this one cannot. */
export function handlePastedText(chatId: string | null, event: InputEvent): void {
  const { inputType, data, target } = event;
  if (
    inputType !== "insertFromPaste" ||
    (target as Element).id !== COMPOSER_ID ||
    !data ||
    data.length <= LONGEST_PASTE
  )
    return;
  attachFiles(chatId, [new File([data], pasteName(chatId))]);
  event.preventDefault();
}

function pasteName(chatId: string | null): string {
  const { files, reading } = draftOf(chatId);
  const names = new Set([...files, ...reading].map(({ name }) => name));
  let name = "Pasted text.txt";
  for (let number = 2; names.has(name); number++) name = `Pasted text ${number}.txt`;
  return name;
}

export function chooseFiles(): void {
  document.getElementById(FILE_INPUT_ID)?.click();
}
