import { dialog } from "electron";

/** Null when the person cancels. */
export async function pickFile(name: string, extensions: string[]): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog({
    filters: [{ name, extensions }],
    properties: ["openFile", "showHiddenFiles"],
  });
  return filePaths[0] ?? null;
}

/** Null when the person cancels. */
export async function pickSavePath(name: string): Promise<string | null> {
  const { filePath } = await dialog.showSaveDialog({ defaultPath: name });
  return filePath || null;
}
