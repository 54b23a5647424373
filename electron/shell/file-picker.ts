import { dialog } from "electron";

/** Null when the person cancels. */
export async function pickFile(name: string, extensions: string[]): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog({
    filters: [{ name, extensions }],
    properties: ["openFile", "showHiddenFiles"],
  });
  return filePaths[0] ?? null;
}
