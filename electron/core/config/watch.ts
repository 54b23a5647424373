import { dirname } from "node:path";

// Editors save in several steps, and a half-saved file must not stop the servers.
const SETTLE_MS = 120;

/** Reloads files of one folder when they are saved, replaced or removed. Resolves to what ends the watch. */
export async function watchFiles(files: { path: string; reload(): void }[]): Promise<() => Promise<void>> {
  const { watch } = await import("chokidar");
  const paths = files.map(({ path }) => path);
  const folders = paths.map((path) => dirname(path));
  let timer: NodeJS.Timeout | undefined;
  const reloadSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const file of files) file.reload();
    }, SETTLE_MS);
  };
  const watcher = watch(folders, { depth: 0, ignored: (path) => !paths.includes(path) && !folders.includes(path) })
    .on("all", reloadSoon)
    .on("error", (error) => console.error("Cannot watch the configuration files:", error));
  return () => {
    clearTimeout(timer);
    return watcher.close();
  };
}
