import { useEffect, useState } from "react";
import { create } from "zustand";
import type { Call } from "../../../shared/call.ts";
import { type FileWrite, writeIntentOf } from "../../../shared/file-write.ts";
import { request } from "../../bridge/request.ts";
import { reportFailure } from "../../ui/toasts.tsx";

const POLL_MS = 1_000;

/** By call id, the version of the file that was last drawn. Every button that allows the call names it. */
export const shownFiles = new Map<string, string>();

/** By call id, how often its file has changed after it was drawn. */
export const useFileChanges = create<Record<string, number>>(() => ({}));

export function forgetShownFiles(): void {
  shownFiles.clear();
  useFileChanges.setState({}, true);
}

/** The file that a call would write, kept current while its card or its row is drawn. */
export function useFileWrite(call: Call): { file: FileWrite | null; hasChanged: boolean } {
  const [file, setFile] = useState<FileWrite | null>(null);
  const hasChanged = useFileChanges((changes) => call.id in changes);
  const [callId, writes] = [call.id, writeIntentOf(call) !== null];
  useEffect(() => {
    if (!writes) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isOpen = true;
    const look = async (knownVersion?: string): Promise<void> => {
      const found = await request("call.fileWrite", { callId, knownVersion });
      if (!isOpen || found === null) return;
      if (found !== "unchanged") setFile(found);
      timer = setTimeout(lookSafely, POLL_MS, found === "unchanged" ? knownVersion : found.version);
    };
    const lookSafely = (version?: string): void => void look(version).catch((error) => isOpen && reportFailure(error));
    lookSafely();
    return () => {
      isOpen = false;
      clearTimeout(timer);
    };
  }, [callId, writes]);

  useEffect(() => {
    if (!file) return;
    if ((shownFiles.get(callId) ?? file.version) !== file.version)
      useFileChanges.setState((changes) => ({ [callId]: (changes[callId] ?? 0) + 1 }));
    shownFiles.set(callId, file.version);
  }, [callId, file]);
  return { file, hasChanged };
}
