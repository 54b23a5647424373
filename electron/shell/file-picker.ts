import { dirname, join } from "node:path";
import { app, dialog } from "electron";

// Left to itself, Electron 43 and later opens every dialog in Downloads and forgets where the last one ended.
const lastFolders: { open?: string; save?: string } = {};

function chosen(kind: keyof typeof lastFolders, path: string | undefined): string | null {
  if (path) lastFolders[kind] = dirname(path);
  return path || null;
}

/** Null when the person cancels. */
export async function pickFile(name: string, extensions: string[]): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog({
    defaultPath: lastFolders.open ?? app.getPath("home"),
    filters: [{ name, extensions }],
    properties: ["openFile", "showHiddenFiles"],
  });
  return chosen("open", filePaths[0]);
}

/** Null when the person cancels. */
export async function pickFolder(): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog({
    defaultPath: lastFolders.open ?? app.getPath("home"),
    properties: ["openDirectory", "createDirectory"],
  });
  return chosen("open", filePaths[0]);
}

/** Null when the person cancels. */
export async function pickSavePath(name: string): Promise<string | null> {
  const { filePath } = await dialog.showSaveDialog({
    defaultPath: join(lastFolders.save ?? app.getPath("downloads"), name),
  });
  return chosen("save", filePath);
}
